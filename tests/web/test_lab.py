import json
from urllib.parse import parse_qs, quote, urlsplit

import pytest

import outplay

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"


@pytest.fixture
def expect(page):
    return pytest.importorskip("playwright.sync_api").expect


def test_stepping_through_the_lab(page, expect):
    page.goto("/lab")
    sentence, cut = page.locator(".trace-sentence"), page.locator('.node[data-state="skipped"] .value')
    expect(page.locator(".trace-counter")).to_have_text("Step 0 of 16")
    for _ in range(3):
        page.get_by_role("button", name="Next").click()
    expect(sentence).to_contain_text("falls to 3")
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(sentence).to_contain_text("moves 2 and 3 are cut")
    expect(cut).to_have_text(["4", "6"])
    assert page.locator(".node.current .window").text_content().split()[1::2] == ["3,", "2"]
    page.keyboard.press("ArrowLeft")
    expect(cut).to_have_count(0)
    page.keyboard.press("End")
    expect(sentence).to_have_text("The root is worth 3. The best move is 1.")

    page.get_by_role("button", name="Leaf 2").first.click()
    page.get_by_label("Leaf value").fill("9")
    page.keyboard.press("Enter")
    expect(sentence).to_have_text("The root is worth 4. The best move is 2.")
    page.wait_for_url(lambda url: "9" in parse_qs(urlsplit(url).fragment).get("tree", [""])[0])
    page.reload()
    expect(page.locator("#tree")).to_have_value("[[3,12,8],[9,4,6],[14,5,2]]")
    expect(sentence).to_have_text("The root is worth 4. The best move is 2.")

    page.get_by_label("Algorithm").select_option("minimax")
    expect(page.locator(".trace-headline")).to_contain_text("13 nodes")
    page.get_by_role("button", name="Generate").click()
    expect(page.locator(".node")).to_have_count(31)
    page.locator("#tree").fill("[[3,12],[2,")
    expect(page.get_by_role("alert")).to_contain_text("column 12")


def test_a_typed_tree_comes_back_fits_and_is_saved(page, expect):
    tall = "[" * 12 + "1, 2" + "]" * 12
    page.goto("/lab")
    page.locator("#tree").fill(tall)
    page.check("#minimiser")
    page.get_by_role("button", name="Fit").click()
    assert page.evaluate("(s => s.scrollHeight <= s.clientHeight)(document.querySelector('.trace-stage'))")
    page.select_option("#examples", label="Chance")
    expect(page.locator("#minimiser")).not_to_be_checked()
    page.get_by_role("button", name="Generate").click()
    page.get_by_role("button", name="Back to my tree").click()
    expect(page.locator("#tree")).to_have_value(tall)
    expect(page.locator("#minimiser")).to_be_checked()
    expect(page.locator(".node")).to_have_count(14)
    for kind, mark in (("svg", "<svg"), ("html", "<!doctype html>")):
        with page.expect_download() as download:
            page.click(f"#save-{kind}")
        assert mark in download.value.path().read_text(encoding="utf-8")[:100].lower()


def test_a_shared_address_on_a_phone_keeps_labels_as_text(page, expect):
    page.set_viewport_size({"width": 360, "height": 700})
    label = "\U0001f332<img/src=x>"
    page.goto("/lab#step=99&tree=" + quote(f'{{"{label}": {list(range(20))}, "b": 77}}'))
    expect(page.locator(".edge .move").first).to_have_text(label)
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Leaf 77").click()
    expect(page.get_by_label("Leaf value")).to_have_value("77")


def test_the_html_file_steps_by_itself(browser, tmp_path):
    path, tab, requests = tmp_path / "trace.html", browser.new_page(), []
    outplay.explain(outplay.load("tree", '{"</script><!--": [3, 12], "b": [2, 4]}')).save(path)
    tab.on("request", lambda sent: requests.append(sent.url))
    tab.goto(path.as_uri())
    assert tab.locator(".trace-sentence").text_content().endswith("The best move is </script><!--.")
    assert tab.locator('.node[data-state="skipped"] .value').all_text_contents() == ["4"]
    tab.keyboard.press("Home")
    assert tab.locator('.node[data-state="waiting"]').count() == 7
    assert requests == [path.as_uri()]
    tab.close()


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"tree": " "}, "type a tree"),
        ({"tree": json.dumps([1] * 400)}, "401 nodes"),
        ({"tree": "[1]" + " " * 8000}, "8,000 characters"),
        ({"tree": "[chance[1,2],3]", "algorithm": "alphabeta"}, "use expectiminimax"),
        ({"tree": TEXTBOOK, "depth": 0}, "depth"),
        ({"tree": TEXTBOOK, "algorithm": "magic"}, "algorithm"),
    ],
)
def test_the_lab_refuses_in_words(client, question, words):
    answer = client.post("/api/lab/trace", json=question)
    assert answer.status_code == 400 and words in answer.json()["error"]
