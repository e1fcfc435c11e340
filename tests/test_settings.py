import pytest

from kengraph import SettingsError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nexclude = [", ":2: this is not TOML"),
        ("# exclude = 1\n\nexclude = 3", ":3: `exclude` cannot be 3. Make it a list of strings"),
        ("exclude = ['build\\']", ':1: `exclude` cannot be .* with "/" between folders'),
        ("exclud = []", ":1: there is no setting `exclud`. Did you mean `exclude`?"),
        ("\n[index]\nexclude = []", ":3: there is no setting `index.exclude`. Did you mean `exclude`?"),
        ("max_file_size = -1", ":1: `max_file_size` cannot be -1. Make it a number of bytes"),
        ("platform = 'Linux'", ':1: `platform` cannot be .* such as "darwin/arm64"'),
        ("version = 2", ":1: the file has version 2, and this kg reads version 1. Upgrade"),
    ],
)
def test_a_bad_setting_is_reported_with_its_line_and_cure(folder, text, message):
    with pytest.raises(SettingsError, match=r"^\.kg/config\.toml" + message):
        folder.write(".kg/config.toml", text).index()


def test_a_file_from_a_windows_editor_is_read(folder):
    folder.write(".kg/config.toml", 'version = 1\r\nmax_file_size = "3 MB"\r\n'.encode("utf-16"))
    assert folder.project.config().settings["max_file_size"].value == 3_000_000


def test_changing_a_setting_keeps_the_rest_of_the_file(folder):
    folder.write(".kg/config.toml", '# why\nexclude = ["old/"]  # because\n')
    assert folder.project.set_config("include", "vendor/").settings["include"].value == ("vendor/",)
    with pytest.raises(SettingsError, match="cannot be 'much'"):
        folder.project.set_config("max_file_size", "much")
    folder.project.set_config("include", None)
    assert (folder.root / ".kg/config.toml").read_text() == '# why\nexclude = ["old/"]  # because\n'


def test_a_misspelt_setting_can_be_removed(folder):
    folder.write(".kg/config.toml", "exclud = []\n")
    assert folder.project.set_config("exclud", None).settings["exclude"].value == ()
