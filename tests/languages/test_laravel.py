"""Laravel and Blade, beyond the edges of `cases/laravel.txt`."""

import pytest

from kengraph.frameworks.laravel.blade import as_php

PROJECT = r"""
    --- app/Models/Ship.php
    <?php
    namespace App\Models;
    use Illuminate\Database\Eloquent\Relations\HasMany;
    class Ship extends \Illuminate\Database\Eloquent\Model {
        public function crew(): HasMany { return $this->hasMany(Sailor::class); }
    }
    --- app/Models/People.php
    <?php
    namespace App\Models;
    class Sailor { public function greet() {} }
    class Cook { public function greet() {} }
    --- app/show.php
    <?php
    view('page', ['ship' => App\Models\Ship::first()]);
    --- resources/views/page.blade.php
    @foreach ($ship->crew as $hand)
        <x-badge :person="$hand" />
    @endforeach
    --- resources/views/components/badge.blade.php
    <b>é</b> {{ $person->greet() }}
"""
BADGE = "resources/views/components/badge.blade.php"


def edges(folder):
    return {(e.source, e.kind, e.target, e.line, e.column, e.confidence) for e in folder.project.export().edges}


def greeted(folder):
    return [target.rpartition("::")[2] for source, _, target in folder.edges("calls") if source == BADGE]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("app/Models/Ship.php", "Sailor", "Cook", ["Cook.greet"]),
        ("app/Models/Ship.php", "crew", "staff", []),
        ("app/show.php", "'page'", "'other'", []),
        ("resources/views/page.blade.php", '$hand"', 'new App\\Models\\Cook"', ["Cook.greet"]),
        ("app/View/Components/Badge.php", "", "<?php namespace App\\View\\Components; class Badge {}", []),
        (
            "resources/views/other.blade.php",
            "",
            '<x-badge :person="new App\\Models\\Cook" />',
            ["Cook.greet", "Sailor.greet"],
        ),
    ],
)
def test_an_update_equals_a_rebuild(folder, tmp_path, path, old, new, expected):
    folder.fill(PROJECT).index()
    assert greeted(folder) == ["Sailor.greet"]
    edited = (folder.root / path).read_text(encoding="utf-8").replace(old, new) if old else new
    folder.write(path, edited).index()
    assert sorted(greeted(folder)) == expected

    rebuilt = type(folder)(tmp_path / "rebuilt")
    rebuilt.fill(PROJECT)
    with rebuilt.write(path, edited) as project:
        project.index()
        assert edges(folder) == edges(rebuilt)


@pytest.mark.parametrize("saved", [lambda text: text.replace(b"\n", b"\r\n"), lambda text: b"\xef\xbb\xbf" + text])
def test_line_endings_and_a_byte_order_mark_change_nothing(folder, saved):
    folder.fill(PROJECT).index()
    before = edges(folder)
    assert (BADGE, "calls", "app/Models/People.php::Sailor.greet", 1, 22, "inferred") in before
    for path in (BADGE, "resources/views/page.blade.php"):
        folder.write(path, saved((folder.root / path).read_bytes())).index()
    assert edges(folder) == before


@pytest.mark.parametrize(
    "template",
    [
        "{{$a->name}}{{$a->name}}",
        "@if($a->name){{$a->name}}@else{{ $a->name }}@endif",
        '<x-a :first-one="$a->name" :b="$a->name">{{ $a->name }}',
        "@php\n$a->name;\n@endphp\n@include('a',\n['a' => $a->name])",
    ],
)
def test_names_keep_their_lines_and_columns(template):
    def places(text):
        return [[at for at in range(len(line)) if line.startswith("->name", at)] for line in text.split("\n")]

    assert places(as_php(template)) == places(template)
