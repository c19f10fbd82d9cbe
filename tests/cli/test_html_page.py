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
        return self.browser.execute_script(
            "return [...document.querySelectorAll('.row button')].filter(b => b.offsetParent).map(b => b.textContent)")

    def test_works_by_keyboard(self):
        self.open(self.convert(self.many_receipts(6), "html"))
        self.assertEqual(self.rows(), [f"runs/0000{i}.json" for i in (0, 2, 4, 1, 3, 5)])
        self.press(Keys.TAB, Keys.SPACE)
        self.assertEqual(self.rows(), [f"runs/0000{i}.json" for i in (0, 2, 4)])
        self.assertFalse(self.find("tbody:nth-of-type(2) .details").is_displayed())
        self.press("/", Keys.TAB, Keys.TAB, Keys.ARROW_DOWN, Keys.ENTER)
        self.assertTrue(self.find("tbody:nth-of-type(2) svg").is_displayed())
        self.press("/", "00004")
        self.assertEqual(self.rows(), ["runs/00004.json"])

    def test_ten_thousand_receipts_are_paged_and_filtered(self):
        self.open(self.convert(self.many_receipts(10_000), "html"))
        self.assertEqual(len(self.rows()), 100)
        self.find("#more").click()
        self.assertEqual(len(self.rows()), 200)
        Select(self.find("#rule")).select_by_visible_text("stats/median")
        self.assertEqual(self.find("#matches").text, "5000 of 10000 receipts")
        self.find("#search").send_keys("09998")
        self.assertEqual(self.rows(), ["runs/09998.json"])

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
        self.find("tbody:not([hidden]) button").click()
        self.assertIn(markup, self.find("tbody:not([hidden]) .facts").text)
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertNotEqual(self.browser.title, "ran")
