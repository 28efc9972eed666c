import json

import pytest

from pbd_viewer.gui.settings import Settings


def test_two_windows_keep_each_others_changes():
    first, second = Settings(), Settings()
    first.set("model", "wpte-fsvm")
    second.set("stack", True)
    first.save()
    second.save()
    assert (Settings().get("model", ""), Settings().get("stack", False)) == ("wpte-fsvm", True)


@pytest.mark.parametrize("content", ["", "{", "[1]", "7", '{"stack": "yes"}'])
def test_a_damaged_file_gives_the_defaults(home, content):
    (home / "settings.json").write_text(content)
    assert Settings().get("stack", False) is False


def test_a_newer_releases_file_is_left_alone(home):
    stored = json.dumps({"format_version": 2, "stack": True})
    (home / "settings.json").write_text(stored)
    settings = Settings()
    assert settings.get("stack", False) is False
    settings.set("model", "other")
    settings.save()
    assert (home / "settings.json").read_text() == stored


def test_a_window_that_changed_nothing_undoes_no_choice_of_another(open_window):
    first, second = open_window(), open_window()
    first.judge.panel.model_chosen.emit("wpte-fsvm")
    first.viewer.tools.hide_identity.trigger()
    first.settle()
    first.close()
    second.close()
    assert (Settings().get("model", ""), Settings().get("hide_identity", False)) == ("wpte-fsvm", True)


def test_the_stack_flag_lasts_for_one_launch_and_the_switch_for_good(open_window):
    open_window(stack=True).close()
    app = open_window()
    assert not app.window.browser.stack.isChecked()
    app.window.browser.stack.click()
    app.close()
    assert open_window().window.browser.stack.isChecked()
