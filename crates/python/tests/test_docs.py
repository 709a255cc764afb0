"""The examples in the docstrings and in the manual."""

import doctest

import pqinv
import pytest


@pytest.mark.parametrize("module", [pqinv, pqinv.insecure])
def test_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert failed == 0 < attempted


def test_manual(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (root / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0 < attempted
