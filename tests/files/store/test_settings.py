import json

import pytest

from tacmap.files.store.settings import Settings, load_settings, save_settings
from tacmap.schema import replace


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("TACMAP_HOME", str(tmp_path))
    return tmp_path / "settings.json"


def test_settings_come_back():
    settings = replace(load_settings(), theme="light", recent=("守卫.tacmap",), layout={"gm_window": "AA=="})
    save_settings(settings)
    assert load_settings() == settings


def test_a_bad_setting_costs_only_itself(file):
    file.write_text(json.dumps({"theme": "plaid", "unit": "m", "from_the_future": 1}))
    assert load_settings() == Settings(unit="m")
    file.write_text("{")
    assert load_settings() == Settings()


def test_another_copy_s_change_stays(file):
    mine = load_settings()
    file.write_text(json.dumps({"unit": "m"}))
    save_settings(replace(mine, theme="light"))
    assert load_settings() == Settings(theme="light", unit="m")


def test_a_language_for_one_run_is_not_stored():
    save_settings(replace(load_settings(language="zh_CN"), theme="light"))
    assert load_settings() == Settings(theme="light")


def test_another_copy_s_recent_files_and_layout_stay(file):
    file.write_text(json.dumps({"recent": ["old"]}))
    mine = load_settings()
    file.write_text(json.dumps({"recent": ["theirs", "old"], "layout": {"players": "A"}}))
    save_settings(replace(mine, recent=("mine", "old"), layout={"gm": "B"}))
    assert load_settings() == Settings(recent=("mine", "theirs", "old"), layout={"players": "A", "gm": "B"})
