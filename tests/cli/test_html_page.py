import re

from browser import open_browser, set_colour_scheme
from reporting import Reporting, case
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select


class Page(Reporting):
    @classmethod
    def setUpClass(cls):
        cls.browser = open_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        # Script errors, and any request that the page's policy blocked, are logged here.
        self.assertEqual([entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"], [])

    def open(self, html):
        self.browser.get(self.write("page.html", html).as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def rows(self):
        return self.browser.execute_script("return [...document.querySelectorAll('.run:not([hidden]) > summary .name')]"
                                           ".map(name => name.textContent)")

    def test_works_by_keyboard(self):
        self.open(self.convert(self.many_receipts(6), "html"))
        self.assertEqual(self.rows(), [f"0000{i}.json" for i in (0, 2, 4, 1, 3, 5)])
        self.press(Keys.TAB, Keys.SPACE)
        self.assertEqual(self.rows(), [f"0000{i}.json" for i in (0, 2, 4)])
        self.assertIsNone(self.find(".run:nth-of-type(2)").get_attribute("open"))
        self.press("/", Keys.TAB, Keys.TAB, Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ENTER)
        self.assertTrue(self.find(".run:nth-of-type(2)").get_attribute("open"))
        self.press("/", "runs/00004")
        self.assertEqual(self.rows(), ["00004.json"])

    def test_thousands_of_runs_are_filtered(self):
        self.open(self.convert(self.many_receipts(3000), "html"))
        Select(self.find("#rule")).select_by_visible_text("stats/median (1500)")
        self.assertEqual(self.find("#matches").text, "1500 of 3000 runs")
        self.find("#search").send_keys("02998")
        self.assertEqual(self.rows(), ["02998.json"])

    def test_a_run_shows_what_it_states_and_a_link_opens_its_finding(self):
        for day in range(1, 6):
            self.write(f"results/2025-03-0{day}/meta.json", {"gpu": "Heron 9", "commit": "4f2a9c1"})
            self.write(f"results/2025-03-0{day}/raw/a.json", case(day, honest=False))
        self.open(self.render("html"))
        last = self.find(".run:last-of-type")
        self.assertRegex(last.get_attribute("textContent"), "2025-03-05 . 4f2a9c1 . Heron 9median_ms is 17.03")
        self.assertIsNone(last.get_attribute("open"))
        self.browser.get(self.find(".run:last-of-type .error a").get_attribute("href"))
        self.browser.refresh()
        self.assertIn("17.03", self.find(".run:last-of-type[open] .finding:target").get_attribute("textContent"))

    def test_follows_the_colour_scheme(self):
        self.open(self.convert(self.many_receipts(2), "html"))
        for scheme in ("dark", "light"):
            set_colour_scheme(self.browser, scheme)
            ink, paper = (int(re.search(r"\d+", self.find("body").value_of_css_property(name))[0])
                          for name in ("color", "background-color"))
            self.assertGreater(ink - paper if scheme == "dark" else paper - ink, 180)

    def test_markup_in_a_receipt_is_shown_and_not_run(self):
        markup = "<img src=x onerror=document.title='ran'>"
        self.write(markup + ".json", {f"</noscript></script>{markup}": case(0, honest=False)})
        for i in range(4):
            self.write(f"{i}.json", case(i, honest=False))
        self.open(self.render("html"))
        self.find("#search").send_keys("~1script><img")
        self.assertEqual(self.rows(), [markup + ".json"])
        self.assertIn(markup, self.find(".run:not([hidden]) .facts").get_attribute("textContent"))
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertNotEqual(self.browser.title, "ran")
