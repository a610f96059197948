"""What is loaded, and when."""

from tests.support import PROJECT, run_pytest, write


def test_asking_for_the_fake_repo_loads_no_other_profile(tmp_path):
    test = """
        import sys
        def test_it(fake_repo, manifest_factory, artefact_corruptor):
            assert [name for name in sys.modules if "arreio" in name or "devflow" in name] == []
    """
    write(tmp_path, {"test_it.py": test})
    assert "1 passed" in run_pytest(tmp_path).out


def test_the_reference_can_be_read_in_one_sitting():
    modules = (PROJECT / "pytest_shipmanifest/reference").glob("*.py")

    assert 0 < sum(len(module.read_text().splitlines()) for module in modules) <= 1000
