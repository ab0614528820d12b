import shutil

import pytest
from playwright.sync_api import sync_playwright

import slipangle as sa

HOSTILE = '</script><img src=x onerror="document.title=1"> <b>车</b> {{ 7*7 }}'


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser):
    """Opens a page with all its charts drawn, and afterwards checks that it was quiet and stayed offline."""
    page, complaints = browser.new_context(offline=True).new_page(), []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

    def open_page(path):
        page.goto(path.as_uri())
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.wait_for_function(
            "[...document.querySelectorAll('.chart')].every((x) => x.querySelector('.scatterlayer'))"
        )
        return page

    yield open_page
    assert complaints == []


def test_the_whole_report_has_its_figures_verdicts_and_a_playing_animation(opened, tmp_path):
    car = sa.load_vehicle("sedan")
    path = sa.report(car, tmp_path / "report.html")
    assert path.stat().st_size < 8e6
    page = opened(path)
    gradient = sa.simulate(car, sa.ConstantRadius(), model="14dof").metrics["understeer_gradient"]
    assert float(page.locator(".card b").first.inner_text().split()[0]) == pytest.approx(gradient * 562.07, rel=1e-3)
    assert (page.locator("#verdicts .good").count(), page.locator(".bad").count()) == (2, 0)
    assert page.locator(".chart").count() > 40
    picture, clock = "document.getElementById('road').toDataURL()", page.locator("#readout").inner_text()
    before = page.evaluate(picture)
    page.click("#play")
    page.wait_for_function("(was) => document.getElementById('readout').textContent !== was", arg=clock)
    assert page.evaluate(picture) != before
    page.select_option("#scene", "Fishhook")


def test_two_cars_in_chinese_on_a_model_that_cannot_do_all_keep_their_names_as_text(opened, car, tmp_path):
    cars = [car.replace(name=HOSTILE), car.replace(name="B", mass=2000, yaw_inertia=None)]
    page = opened(sa.report(cars, tmp_path / "two.html", model="2dof", language="zh"))
    assert page.locator("h1").inner_text() == f"{HOSTILE} · B"
    assert page.title() == f"{HOSTILE}, B"
    assert page.locator(".legendtext").first.text_content().startswith(HOSTILE)
    assert page.locator("img").count() == 0
    assert "2dof 模型不支持此试验" in page.locator("#fishhook").inner_text()
    assert "yaw_inertia" in page.locator("#inputs").inner_text()


def test_one_run_is_reported_with_its_events_and_tires(opened, car, tmp_path):
    run = sa.simulate(car, sa.Braking(speed=20, brake_torque=3000))
    page = opened(sa.report(run, tmp_path / "run.html"))
    assert "wheel locks" in page.locator("#run .notes").inner_text()
    assert "Longitudinal force [N]" in page.locator(".ytitle").all_text_contents()


def test_a_report_that_cannot_be_written_is_refused_before_the_work(car, tmp_path):
    with pytest.raises(sa.InputError, match="folder"):
        sa.report(car, tmp_path / "none" / "report.html")
    with pytest.raises(sa.InputError, match="takes a car"):
        sa.report("sedan", tmp_path / "report.html")
