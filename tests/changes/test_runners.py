"""`--tests-for`. Pytest and unittest are run. For the others, the spelling that each was seen to take is pinned."""

import re
import subprocess
import sys

import pytest

CALC = """
--- calc.py
import pathlib
def div(test):
    with pathlib.Path(__file__).with_name("ran").open("a") as log:
        print(test, file=log)
"""
CLASSES = """
--- tests/test_cases.py
import abc, sys, unittest
from calc import div
def expanded(function):
    for case in "ab":
        sys._getframe(1).f_locals[f"{function.__name__}_{case}"] = lambda self, case=case: function(self, case)
class Mixin:
    def test_inherited(self): div(type(self).__name__)
class Abstract(Mixin, unittest.TestCase, abc.ABC):
    @abc.abstractmethod
    def make(self): ...
class Concrete(Abstract):
    def make(self): ...
    def test_inherited_too(self): raise AssertionError("only its name starts like a selected test's")
class Without(Mixin, unittest.TestCase):
    test_inherited = None
    def test_other(self): ...
class Expanded(unittest.TestCase):
    @expanded
    def test_case(self, case): div(case)
class Conditional(unittest.TestCase):
    def test_always(self): div("always")
    if sys.platform == "none":
        def test_never(self): div("never")
class NoTestCase:
    def test_uncollected(self): div("uncollected")
"""
FUNCTIONS = """
--- tests/conftest.py
import pytest
from calc import div
@pytest.fixture
def test_client(): div("fixture")
--- tests/helpers.py
from calc import div
def test_connection(host): div("helper")
def test_shared(): div("imported")
--- tests/test_importing.py
from helpers import test_shared
--- tests/test_skipped.py
import pytest
from calc import div
missing = pytest.importorskip("no_such_module")
def test_skipped(): div("skipped")
--- tests/test_off.py
from calc import div
def test_off(): div("off")
test_off.__test__ = False
--- tests/test_plain.py
import pytest
from calc import div
@pytest.mark.parametrize("n", [1, 2])
def test_a(n): div(n)
def test_ab(): raise AssertionError("only its name starts like a selected test's")
class TestOuter:
    class TestInner:
        def test_nested(self): div("nested")
    class Helper:
        def test_hidden(self): div("hidden")
class TestOuterAgain(TestOuter): ...
class TestBuilt:
    def __init__(self): ...
    def test_built(self): div("built")
class TestBase:
    __test__ = False
    def test_marked(self): div(type(self).__name__)
class Marked(TestBase):
    __test__ = True
"""


def ran(folder, runner, arguments):
    """The tests that call `div`, in a run that must succeed."""
    command = [sys.executable, "-m", runner, *arguments]
    done = subprocess.run(command, cwd=folder.root, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return sorted((folder.root / "ran").read_text(encoding="utf-8").split())


def test_pytest_runs_just_the_tests_that_it_collects(folder):
    arguments = folder.fill(CALC + CLASSES + FUNCTIONS).test_arguments("pytest", "calc.div")
    expected = ["1", "2", "Concrete", "Marked", "a", "always", "b", "imported", "nested", "nested"]
    assert ran(folder, "pytest", arguments) == expected
    assert "tests/test_plain.py::TestOuterAgain::TestInner::test_nested" in arguments


def test_unittest_runs_just_the_methods_of_test_cases(folder):
    arguments = folder.fill(CALC + CLASSES + FUNCTIONS).test_arguments("unittest", "calc.div")
    assert ran(folder, "unittest", arguments) == ["Concrete", "a", "always", "b"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pytest.ini", "[pytest]\npython_files = check_*.py\npython_classes = *Checks\npython_functions = check it_"),
        ("setup.cfg", "[tool:pytest]\npython_files=check_*\npython_classes=Div\npython_functions=\n check_*\n it_*"),
        (
            "pyproject.toml",
            '[tool.pytest.ini_options]\npython_files = "check_*.py"\npython_classes = ["*Checks"]\n'
            'python_functions = ["check_*", "it_*"]',
        ),
    ],
    ids=["ini", "cfg", "toml"],
)
def test_pytests_settings_say_what_a_test_is(folder, path, text):
    folder.write(path, text)
    project = folder.fill(f"""{CALC}
--- check_calc.py
from calc import div
def check_plain(): div("plain")
def test_function(): div("function")
class DivChecks:
    def it_divides(self): div("method")
class TestDiv:
    def check_class(self): div("class")
--- test_calc.py
from calc import div
def check_file(): div("file")
""")
    assert ran(folder, "pytest", project.test_arguments("pytest", "calc.div")) == ["method", "plain"]


def test_a_test_that_does_not_run_takes_no_place_of_the_limit(folder):
    folder.fill(CALC).index()
    folder.write("test_a.py", "from calc import div\nclass A:\n    def test_a(self): div(1)\ndef test_b(): div(2)\n")
    assert folder.project.test_arguments("pytest", "calc.div", limit=1) == ("test_a.py::test_b",)


GO = """
--- service/go.mod
module example.test/service
--- service/calc/calc.go
package calc
func Div() {}
func SetUp() {}
--- service/calc/calc_test.go
package calc
import "testing"
func testHelper() { Div() }
func TestDiv(t *testing.T) { testHelper() }
func TestDivide(t *testing.T) { t.Fatal("only its name starts like a selected test's") }
func BenchmarkDiv(b *testing.B) { Div() }
func TestMain(m *testing.M) { SetUp(); m.Run() }
--- service/slow/slow_test.go
//go:build integration && !windows

package slow
import ("testing"; "example.test/service/calc")
func TestSlow(t *testing.T) { calc.Div() }
--- service/testdata/broken_test.go
package broken
import ("testing"; "example.test/service/calc")
func TestBroken(t *testing.T) { calc.Div(1) }
"""


def test_go_gets_its_module_benchmarks_and_tags(folder):
    project = folder.fill(GO)
    assert project.test_arguments("go", "Div") == (
        *("-C=service", "-run=^(TestSlow|TestDiv)$", "-bench=^(BenchmarkDiv)$", "-benchtime=1x", "-tags=integration"),
        *("./calc", "./slow"),
    )
    assert project.test_arguments("go", "SetUp") == ("-C=service", "./calc")


RUST = """
--- Cargo.toml
[package]
name = "calc"
edition = "2021"
--- src/lib.rs
pub fn div() {}
mod inner;
#[cfg(windows)]
mod tests { #[test] fn on_windows() { crate::div() } }
#[cfg(not(windows))]
mod tests { #[test] fn elsewhere() { crate::div() } }
--- src/inner.rs
mod r#type { #[test] fn r#match() { crate::div() } }
--- tests/outside.rs
#[test] fn from_outside() { calc::div() }
"""


def test_cargo_gets_each_path_as_rust_spells_it(folder):
    arguments = folder.fill(RUST).test_arguments("cargo", "div")
    assert sorted(arguments) == ["from_outside", "r#type::r#match", "tests::elsewhere", "tests::on_windows"]


JAVA = """
--- src/main/java/p/Calc.java
package p;
public class Calc { public static void div() {} public static void mul() {} }
--- src/test/java/p/CalcTest.java
package p;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class CalcTest {
  @ParameterizedTest @ValueSource(ints = {1, 2}) void many(int n) { Calc.div(); }
  @Test void manyMore() { throw new AssertionError("only its name starts like a selected test's"); }
  @Nested class Empty { @Nested class Deeper { @Test void deep() { Calc.div(); } } }
}
abstract class Base {
  @Test void inherited() { Calc.div(); }
  @Nested class Shared { @Test void shared() { Calc.mul(); } }
}
interface Contract { @Test default void holds() { Calc.div(); } }
class OneTest extends Base implements Contract {}
"""


def selected_by_maven(project, name):
    first, *others = project.test_arguments("maven", name)
    return sorted(re.split("[=,]", first)[1:]), others


def test_maven_gets_the_classes_that_run_each_test(folder):
    project = folder.fill(JAVA)
    expected = ["p.CalcTest#many", "p.CalcTest$Empty$Deeper#deep", "p.OneTest#holds", "p.OneTest#inherited"]
    assert selected_by_maven(project, "Calc.div") == (expected, [])
    assert selected_by_maven(project, "Calc.mul") == (["p.Base", "p.Base$Shared", "p.OneTest"], [])


def test_maven_gets_no_name_that_a_runner_changes_and_no_module_fails_for_lack_of_tests(folder):
    project = folder.fill("""
        --- pom.xml
        <project><modules><module>core</module><module>web</module></modules></project>
        --- core/src/test/java/p/ManyTest.java
        package p;
        @RunWith(Parameterized.class)
        public class ManyTest { void fill() {} @Test public void each() { fill(); } }
        --- web/src/test/kotlin/CartTest.kt
        package p
        class CartTest {
            fun empty() {}
            @Test fun `adds one, then two`() { empty() }
        }
    """)
    flags = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]
    assert selected_by_maven(project, "fill") == (["p.ManyTest"], flags)
    assert selected_by_maven(project, "empty") == (["p.CartTest#adds?one??then?two"], flags)


def test_files_take_in_those_of_subclasses(folder):
    folder.fill(CALC).index()
    folder.write("tests/base.py", "from calc import div\nclass Base:\n    def test_a(self): div(1)\n")
    project = folder.write("tests/test_one.py", "from base import Base\nclass TestOne(Base): ...\n")
    assert project.test_arguments("files", "calc.div") == ("tests/base.py", "tests/test_one.py")


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_a_path_is_never_taken_for_an_option(folder, runner):
    case = "import unittest\nfrom calc import div\nclass T(unittest.TestCase):\n    def test_it(self): div('ran')\n"
    folder.fill(CALC + "--- -p_test.py\n" + case)
    arguments = folder.project.test_arguments(runner, "div")
    subprocess.run([sys.executable, "-m", runner, *arguments], cwd=folder.root, check=True, capture_output=True)
    assert (folder.root / "ran").read_text() == "ran\n"
    assert folder.project.test_arguments("files", "div") == ("./-p_test.py",)
