#include "reading.h"

namespace benchaudit::testing {
namespace {

const std::string k_rows = "a,1.5,3\nb,1250.25,4\n";
const std::string k_header = "name,time_ms,n\n";
const std::string k_records = "[{name:'a',time_ms:1.5,n:3},{name:'b',time_ms:1250.25,n:4}]";
constexpr auto k_doubt = read::Remark::Kind::ambiguous;

}  // namespace

TEST_CASE("a table is a list of records, with or without a telling name") {
  const auto reading = reading_of(k_header + k_rows, "-");
  CHECK(compact(reading.document->root()) == k_records);
  CHECK(reading.remarks.empty());
  const Position at = reading.document->position(reading.document->at_pointer("/1/time_ms").offset());
  CHECK(at.line == 3);
  CHECK(at.column == 3);
  CHECK(reading_of("a\tb\n1,5\t2\n").document->format() == "tsv");
  CHECK(tree_of("time_ms\n1.5\n2\n", "t.csv") == "[{time_ms:1.5},{time_ms:2}]");
  CHECK(tree_of(k_header, "t.csv") == "[]");
}

TEST_CASE("cells are typed by their column") {
  CHECK(tree_of("k,ok,t_s\r\n\"x, \"\"y\"\"\nz\",TRUE, n/a\r\n7,false,2\r\nw,,nan\r\n", "t.csv") ==
        "[{k:'x, \"y\"\nz',ok:true,t_s:null},{k:'7',ok:false,t_s:2},{k:'w',ok:null,t_s:NaN}]");
  CHECK(tree_of("commit,version,run,t\n1234567,3.10,007,1\n", "t.csv") ==
        "[{commit:'1234567',version:'3.10',run:'007',t:1}]");
  CHECK(tree_of(",t\n0,5\n", "t.csv") == "[{column 1:0,t:5}]");
  CHECK(tree_of("name,50%,99%\n/,1,2\n", "t.csv") == "[{name:'/',50%:1,99%:2}]");
}

TEST_CASE("lines around a table are skipped with a note") {
  check_read_as("Results, May\n\n" + k_header + k_rows, "t.csv", k_records, "above the header");
  check_read_as("Host,x1\nRuns,5\n\n" + k_header + k_rows, "t.csv", k_records, "above the header");
  check_read_as("Case,Result,Result\n" + k_header + k_rows, "t.csv", k_records, "above the header");
  check_read_as("# commit: abc, 5\n" + k_header + k_rows + "# end\n", "t.csv", k_records, "`#`");
  check_read_as("# " + k_header + k_rows, "t.csv", k_records, "");
  check_read_as("```csv\n" + k_header + k_rows + "```", "t.csv", k_records, "code fence");
  check_read_as(k_header + "a,1.5,3\n,,\n \n" + k_header + "b,1250.25,4\nDone.\n", "t.csv", k_records,
                "blank rows");
  check_read_as(k_header + k_rows + "Total,1251.75,\n", "t.csv", k_records, "totals row");
  check_read_as("1\t" + k_header + "2\ta,1.5,3\n3\tb,1250.25,4\n", "t.csv", k_records, "line numbers");
  CHECK(tree_of("stat,t\nmin,1\nmax,2\n", "t.csv") == "[{stat:'min',t:1},{stat:'max',t:2}]");
  CHECK(tree_of("run\tshape\n1\t[5]\n2\t[6]\n", "t.tsv") == "[{run:1,shape:'[5]'},{run:2,shape:'[6]'}]");
  CHECK(tree_of("run\tt\n1\t5\n2\t6\n", "t.tsv") == "[{run:1,t:5},{run:2,t:6}]");
  CHECK(tree_of("k,t,u\na,lost,late\nb,1,2\nc,3,4\n", "t.csv").starts_with("[{k:'a',t:'lost'"));
}

TEST_CASE("numbers are read in the table's locale") {
  for (const std::string number : {"1250,25", "1.250,25", "1 250,25", "1\u00A0250,25", "1,25025E+03"})
    check_read_as("name;time_ms;n\na;1,5;3\nb;" + number + ";4\n", "t.csv", k_records, "decimal commas");
  check_read_as(k_header + "a,1.5,3\nb,\"1,250.25\",4\n", "t.csv", k_records, "thousands");
  check_read_as("sep=;\nt;n\n2,5;1.000\n", "t.csv", "[{t:2.5,n:1000}]", "thousands");
  check_read_as("k;t\na;12,345\n", "t.csv", "[{k:'a',t:12.345}]", "decimal commas");
  check_read_as("gpus,t\n\"0,1\",1.234\n", "t.csv", "[{gpus:0.1,t:1.234}]", "");
  check_read_as("k,t\na,\"1,234\"\n", "t.csv", "[{k:'a',t:1234}]", "2:4 `1,234` in column `t` may have",
                k_doubt);
  CHECK(reading_of("k;t\na;1,50\n", "t.csv").document->at_pointer("/0/t").last_digit() == -2);
}

TEST_CASE("units in cells are converted to the unit of their column") {
  check_read_as(k_header + "a,1500 µs,3\nb,1.25025s,4\n", "t.csv", k_records, "units");
  const auto reading = reading_of("latency,hits\n12.5 ms,99%\n2 s,5.5 %\n", "t.csv");
  const Document& document = *reading.document;
  CHECK(compact(document.root()) == "[{latency:12.5,hits:99},{latency:2000,hits:5.5}]");
  CHECK(document.key_with_unit(document.at_pointer("/0/latency").key_id()) == "latency ms");
  CHECK(document.at_pointer("/1/latency").last_digit() == 3);
  check_read_as("k,t\n,(ms)\na,1\n", "t.csv", "[{k:'a',t:1}]", "read as units");
  check_read_as("k,t\na,1 ms\nb,2\n", "t.csv", "[{k:'a',t:1},{k:'b',t:2}]", "has no unit", k_doubt);
  check_read_as("k,t_s\na,1\nb,2 MB\n", "t.csv", "[{k:'a',t_s:1},{k:'b',t_s:'2 MB'}]", "not a number",
                k_doubt);
}

TEST_CASE("broken rows are reported") {
  check_refused(k_header + "a,1.5,3\nb,12", "t.csv", "3:1 the file is cut off");
  check_refused(k_header + "a,1.5,3\n\"b,12", "t.csv", "never closed");
  check_refused(k_header + "a,2,3\na,2,3\nb,1,5,3\n", "t.csv", "4 cells where the header has 3");
  check_read_as("a" + std::string(30000, ',') + "b\n", "t.csv", "nothing", "columns",
                read::Remark::Kind::over_limit);
  check_refused(k_rows, "t.csv", "no header row");
  check_read_as(k_header + "a,1\nb,2,4\n", "t.csv", "[{name:'a',time_ms:1},{name:'b',time_ms:2,n:4}]",
                "2 cells", k_doubt);
  check_read_as("t,note\n1,ok\n2,slow, then fast\n3,ok\n", "t.csv",
                "[{t:1,note:'ok'},{t:2,note:'slow, then fast'},{t:3,note:'ok'}]", "last column");
}

}  // namespace benchaudit::testing
