"""The docs match the tree: their links and paths exist, and they list every page and every package."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DOCS = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]
APPS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["root_packages"]
# Django dictates these folders, and their parents' entries cover them.
DJANGOS_OWN = ["migrations", "management/commands", "formats/*"]
PACKAGES = [
    str(file.parent.relative_to(ROOT))
    for app in APPS
    for file in sorted((ROOT / app).rglob("__init__.py"))
    if not any(map(file.parent.match, DJANGOS_OWN))
]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """The page's headings, spelled as GitHub spells their anchors."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link or image."""
    targets = [target.partition("#") for target in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in target]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in targets]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(DOCS) - {file for file, _anchor in links(ROOT / "README.md")} == set()


def test_every_code_path_in_the_docs_exists():
    folders = "|".join([*APPS, "benchmarks", "bin", "examples", "templates", "tests"])
    paths = {path for page in PAGES for path in re.findall(rf"`((?:{folders})/[\w./-]*)", prose(page))}
    assert {path for path in paths if not (ROOT / path).exists()} == set()


def test_every_page_that_the_source_names_exists():
    sources = [ROOT / "compose.yaml", *(file for top in [*APPS, "benchmarks"] for file in (ROOT / top).rglob("*.py"))]
    named = {path for source in sources for path in re.findall(r"docs/[\w/-]+\.md", source.read_text())}
    assert {path for path in named if not (ROOT / path).exists()} == set()


def test_the_architecture_page_maps_every_package():
    mapped = re.findall(r"^\| `(\S+)/` \|", prose(ROOT / "docs/contributor/architecture.md"), flags=re.MULTILINE)
    assert set(PACKAGES) - set(mapped) == set()


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_says_its_job_in_one_sentence(package):
    docstring = ast.get_docstring(ast.parse((ROOT / package / "__init__.py").read_text())) or ""
    summary = docstring.partition("\n\n")[0]
    assert len(re.findall(r"\.(?:\s|$)", summary)) == 1, summary
