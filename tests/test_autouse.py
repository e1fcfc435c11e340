"""A fixture that every test uses is set-up code, however its options are written."""


def test_autouse_is_found_after_a_call_among_the_options(folder):
    folder.fill("""
        --- conftest.py
        import pytest
        @pytest.fixture(
            params=range(2),
            autouse=True,
        )
        def each(): ...
        @pytest.fixture(params=range(2), autouse=False)
        def asked(): ...
    """)
    assert [node.name for node in folder.nodes().values() if node.attrs.get("is_set_up")] == ["each"]
