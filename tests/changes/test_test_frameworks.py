"""The tests of each framework are tests, and set-up code leads to those that it serves."""

import pytest
from fault_support import equals_a_rebuild

RUBY = """
--- lib/vote.rb
class Vote
  def self.cast; end
  def self.open; end
  def self.audit; end
  def self.seed; end
  def count; end
  def context(title) = yield
  def run = context("no test") { 1 }
end
"""
RSPEC = f"""{RUBY}
--- spec/vote_spec.rb
RSpec.describe Vote do
  let(:vote) {{ described_class.new }}
  it("casts") {{ described_class.cast }}
  context "when open" do
    before {{ Vote.open }}
    it {{ expect(vote.count).to eq 1 }}
  end
  it_behaves_like "audited"
  def helper; end
end
class Vote; end
--- spec/seeded_spec.rb
describe "seeds" do
  include_context "seeded"
  specify("exist") {{ 1 }}
end
--- spec/support/shared.rb
shared_examples "audited" do
  it("audits") {{ Vote.audit }}
end
RSpec.shared_context("seeded") {{ before {{ Vote.seed }} }}
"""
MINITEST = f"""{RUBY}
--- test/vote_test.rb
class Base < Minitest::Test
  def setup = Vote.seed
end
class VoteTest < Base
  def setup = super
  def test_casts = Vote.cast
end
class OtherTest < Base
  def test_other; end
end
class RailsTest < ActiveSupport::TestCase
  setup {{ @vote = Vote.new; Vote.open }}
  test("counts votes") {{ @vote.count }}
  test("is audited") {{ audit_all }}
  def audit_all = Vote.audit
end
"""
PHP = """
--- src/Vote.php
<?php
class Vote {
    static function cast() {}
    static function open() {}
    static function audit() {}
    static function seed() {}
    function testConnection() { self::cast(); }
}
"""
PHPUNIT = f"""{PHP}
--- tests/VoteTest.php
<?php
class VoteTest extends TestCase {{
    protected function setUp(): void {{ Vote::open(); }}
    public function testCasts() {{ Vote::cast(); }}
    /**
     * @test
     * @dataProvider seeds
     */
    public function annotated() {{}}
    #[Test, DataProvider('audits')]
    public function attributed() {{}}
    static function seeds() {{ Vote::seed(); }}
    static function audits() {{ Vote::audit(); }}
}}
"""
PEST = f"""{PHP}
--- tests/VoteTest.php
<?php
it('casts', function () {{
    Vote::cast();
    new class {{ function handle() {{}} }};
}});
describe('when open', function () {{
    beforeEach(fn () => Vote::open());
    test('is seeded', fn ($seed) => 1)->with('seeds');
}});
it('audits')->expect(fn () => Vote::audit());
--- tests/Datasets/Seeds.php
<?php
dataset('seeds', fn () => [Vote::seed()]);
"""
CSHARP = """
--- Vote.cs
public static class Vote {
    public static void Cast() {}
    public static void Open() {}
    public static void Audit() {}
    public static void Seed() {}
}
--- Shop.UnitTests/Votes.cs
public class X {
    public X() { Vote.Open(); }
    [SkippableFact] public void Casts() { Vote.Cast(); }
    [Xunit.TheoryAttribute, MemberData(nameof(Seeds))] public void Seeded() {}
    public static void Seeds() { Vote.Seed(); }
}
public class N {
    [SetUp] public void Start() { Vote.Audit(); }
    [TestCaseSource("Cases")] public void Sourced() {}
    static void Cases() { Vote.Seed(); }
}
public class M {
    [TestInitialize] public void Start() { Vote.Audit(); }
    [DataTestMethod] public void Rows() {}
}
"""
# For each project, the names of the tests that a method reaches. A `?` marks those that it only possibly reaches.
REACHED = {
    "rspec": (
        RSPEC,
        {
            "cast": {"casts"},
            "open": {"when open", "expect(vote.count).to eq 1?"},
            "count": {"expect(vote.count).to eq 1"},
            "audit": {"behaves like audited"},
            "seed": {"seeds", "exist?"},
            "run": set(),
        },
    ),
    "minitest": (
        MINITEST,
        {
            "cast": {"test_casts"},
            "seed": {"test_casts?", "test_other?"},
            "open": {"counts votes?", "is audited?"},
            "count": {"counts votes"},
            "audit": {"is audited"},
        },
    ),
    "phpunit": (
        PHPUNIT,
        {
            "cast": {"testCasts"},
            "open": {"testCasts?", "annotated?", "attributed?"},
            "seed": {"annotated"},
            "audit": {"attributed"},
        },
    ),
    "pest": (
        PEST,
        {"cast": {"casts"}, "open": {"when open", "is seeded?"}, "seed": {"is seeded"}, "audit": {"audits"}},
    ),
    "csharp": (
        CSHARP,
        {
            "Cast": {"Casts"},
            "Open": {"Casts?", "Seeded?"},
            "Seed": {"Seeded", "Sourced"},
            "Audit": {"Sourced?", "Rows?"},
        },
    ),
}


@pytest.mark.parametrize("framework", REACHED)
def test_a_method_leads_to_its_tests(folder, framework):
    files, expected = REACHED[framework]
    project = folder.fill(files)
    for method, tests in expected.items():
        impact = project.impact(f"Vote.{method}")
        found = {test.name + ("" if impact.routes[test.id].is_certain else "?") for test in impact.tests}
        # A method that nothing else calls is possibly reached through its class, which is not what this checks.
        certain = {name for name in found if not name.endswith("?")}
        assert tests <= found, method
        assert certain == {name for name in tests if not name.endswith("?")}, method
        assert all(test.attrs["is_test"] for test in impact.tests)


def test_the_files_are_those_that_include_a_shared_group(folder):
    project = folder.fill(RSPEC)
    assert project.test_arguments("files", "Vote.seed", limit=1) == ("spec/seeded_spec.rb",)
    folder.write("spec/support/shared.rb", "shared_examples('seeded') { it { Vote.audit } }")
    assert project.test_arguments("files", "Vote.audit", limit=1) == ("spec/seeded_spec.rb",)
    assert equals_a_rebuild(project)


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        (RSPEC, {"spec/vote_spec.rb::helper": "function", "spec/vote_spec.rb::Vote": "class"}),
        (PEST, {"tests/VoteTest.php::handle": "function", "tests/VoteTest.php::when open.is seeded": "function"}),
    ],
    ids=["rspec", "pest"],
)
def test_a_title_changes_no_other_id(folder, files, ids):
    assert {node.id: node.kind for node in folder.fill(files).export().nodes if node.id in ids} == ids
