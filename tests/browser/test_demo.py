"""The demo's page, whose crowd also hears."""

import re

from playwright.sync_api import expect

# Some pixels that have the colour of an agent.
FIND_AGENTS = """(map) => {
  const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
  const found = [];
  for (let i = 0; i < data.length / 4; i++) {
    const isAgent = [111, 136, 168].every((value, k) => data[4 * i + k] === value);
    if (isAgent) found.push([i % map.width, Math.floor(i / map.width)]);
  }
  return found.filter((_, i) => i % Math.ceil(found.length / 60) === 0);
}"""


def test_somebody_hears_a_noise_and_is_seen_by_whom_it_lists(open_page, write_page):
    page = open_page(write_page("demo"))
    heard, seen_by = page.locator("#hears li"), page.locator("#seen-by button")
    for x, y in page.locator("#map").evaluate(FIND_AGENTS):
        page.mouse.click(x, y)
        if heard.count() and seen_by.count():
            break
    expect(heard.first).to_have_text(re.compile(r" · (100|\d\d?)%$"))
    name = page.locator("#name").inner_text()
    seen_by.first.click()
    assert name in page.locator("#sees li").all_inner_texts()
