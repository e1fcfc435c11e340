"""How a language or a framework says what runs although no code of the project names it. `kg unused` reads this.

Each has an optional `usage.py` with a `USAGE`. When in doubt, a pattern should match: that only hides dead code.
"""

from __future__ import annotations

from dataclasses import dataclass

NEVER = "(?!)"


@dataclass(frozen=True)
class Usage:
    """Each string is a regular expression. A language's are joined with those of all its frameworks."""

    # Searched for in a path, with a slash before it
    loaded_paths: str = NEVER  # something outside the project uses whatever these files define
    found_paths: str = NEVER  # the same, but only if no code imports the file
    run_paths: str = NEVER  # their top level runs, and their definitions need a use
    internal_paths: str = NEVER  # not part of a library's API

    # Matched with a whole name
    main_names: str = "main"
    entry_names: str = NEVER  # of top-level definitions that are found by that name
    called_members: str = NEVER  # of members that the language or a library calls
    file_parts: str = NEVER  # of top-level definitions that are used whenever their file is
    listed_variables: str = r"_*[A-Z][A-Z\d_]+"  # libraries read other variables by name
    inert_decorators: str = NEVER  # that never register or call what they decorate
    closed_decorators: str = NEVER  # that register a type, and call only its `called_members` and decorated ones
    plain_bases: str = NEVER  # of libraries that do not search for subclasses. Standard ones need not be listed.
    closed_bases: str = NEVER  # that call only the `called_members` of a subclass

    # Searched for in a definition's header: its comments and decorators, and its text up to the end of its name
    decorator: str = NEVER  # its groups hold names
    declared: str = NEVER  # an ordinary definition. Any other is part of what contains it. Unset, all are ordinary.
    listed_results: str = r"\b[A-Z][A-Z\d_]+\Z"  # a variable that holds a call's result, if that is its only purpose
    ambient: str = NEVER  # it and its members describe code that is elsewhere
    private: str = NEVER  # a member that no other type should call
    internal: str = NEVER  # a top-level definition that other files should not use

    # Searched for in a signature, a body or a file
    called_signatures: str = NEVER
    extension: str = NEVER  # a method that is called without naming its type
    base: str = NEVER  # matches once for each base, after the type's name
    calls_overridden: str = NEVER
    computed_name: str = NEVER  # finds a definition by a name that is computed
    computed_member: str = NEVER  # the same, among the members of the object that runs it
    computed_global: str = NEVER  # the same, among the definitions of its file
    computed_path: str = NEVER  # loads files by a computed path
    own_folder: str = NEVER  # near such a load, stands for the file's folder
    inspecting_paths: str = NEVER  # settings of tools that read the files that they name, and run none but tests

    # Of manifests: the file's name, and what its text says of the package
    manifest: str = NEVER
    library: str = NEVER
    application: str = NEVER
    main_file: str = NEVER  # a path from the manifest's folder, where a `main` shows that the package is no library

    # Only a language sets these
    finds_subtypes: bool = False  # a program can list the subtypes of a type, or load a type by a derived name
    is_structural: bool = False  # a call can run a method whose type does not inherit from the one that is named
    loads_by_bare_name: bool = False  # a string with only a file's name, and no path or suffix, may load it
    reopens_types: bool = False  # a definition may add to a dependency's type of that name
    enforces_privacy: bool = True  # a base cannot call a subclass's private member
    bases_call_members: bool = True  # a method can override without saying so
    bases_in_parentheses: bool = False
    main_marks_application: bool = True  # otherwise libraries often have a command too
    exports_from_entry_files: bool = False  # a library's API is only what its manifest's files export
