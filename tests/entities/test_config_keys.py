"""Environment variables: where they are set and read, and that their values go nowhere."""

import zlib
from contextlib import closing, suppress
from itertools import chain

import apsw
import pytest

# In each, every name that starts with R is read, every one with S is set, and none with N counts.
SOURCES = {
    "a.py": """
        import os
        from os import environ, getenv as getenv
        KEY = "R1"
        def f(other):
            os.environ[KEY], environ.get("R2"), os.getenv("R3", "N1"), getenv(key="R4"), "R5" in os.environ
            os.environ["S1"] = "N2"
            os.environ.setdefault("S2", "N3")
            os.environ.update({"S3": "N4"}, S4="N5")
            other.environ["N6"], other.getenv("N7"), os.getenv(other), os.getenv(f"N8_{other}")
    """,
    "a.ts": """
        import { env } from "node:process";
        const KEY = "R1";
        function f() {
          process.env[KEY], process.env.R2, import.meta.env.R3, env.R4;
          const { R5, R6: other, R7 = "N1", ...N2 } = process.env;
          process.env.S1 = process.env["R8"];
        }
        function g(env, process) { env.N3, process.env.N4 }
    """,
    "a.go": """
        package a
        import "os"
        const key = "R1"
        func f(o Other) { os.Getenv(key); os.LookupEnv(`R2`); os.Setenv("S1", "N1"); o.Getenv("N2") }
    """,
    "A.java": """
        class A {
          static final String KEY = "R1";
          void f(A other) { System.getenv(KEY); System.getenv().get("R2"); other.getenv("N1"); }
        }
    """,
    "a.kt": 'const val KEY = "R1"\nfun f() {\n  System.getenv(KEY)\n  System.getenv()["R2"]\n  other.getenv("N1")\n}\n',
    "a.rs": """
        use std::env;
        const KEY: &str = "R1";
        fn var(name: &str) {}
        fn f() { env::var(KEY); std::env::var_os("R2"); env!("R3"); option_env!("R4");
                 env::set_var("S1", "N1"); var("N2"); }
    """,
    "a.c": 'static const char *key = "R1";\nvoid f() { getenv(key); setenv("S1", "N1", 1); putenv("S2=N2"); }',
    "a.cpp": 'void f() { std::getenv("R1"); }\nnamespace n { void getenv(char *) {} void g() { getenv("N1"); } }',
    "A.cs": """
        class A {
          const string Key = "R1";
          void f() { Environment.GetEnvironmentVariable(Key); System.Environment.SetEnvironmentVariable("S1", "N1"); }
        }
    """,
    "a.rb": 'KEY = "R1"\ndef f\n  ENV[KEY]\n  ENV.fetch("R2", "N1")\n  ENV["S1"] = "N2"\n  OTHER["N3"]\nend\n',
    "a.php": """<?php function f() { $_ENV["R1"]; getenv('R2'); env("R3"); $_ENV['S1'] = "N1"; putenv("S2=N2"); }""",
}


@pytest.mark.parametrize("path", SOURCES)
def test_code_reads_and_sets_variables(folder, path):
    folder.write(path, SOURCES[path])
    assert not folder.project.status().skipped
    [function] = [node.id for node in folder.nodes().values() if node.name == "f"]
    read, set_ = ([f"config_key:{k}{n}" for n in range(10) if f"{k}{n}" in SOURCES[path]] for k in "RS")
    expected = {(key, "configures", function) for key in read} | {(function, "configures", key) for key in set_}
    assert folder.edges("configures") == expected


def test_the_fields_of_pydantic_settings_read_variables(folder):
    folder.fill("""
        --- settings.py
        from pydantic import Field
        from pydantic_settings import BaseSettings, SettingsConfigDict
        class Settings(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="shop_")
            port: int = 1
            key: str = Field("none", validation_alias="API_KEY")
            retries: ClassVar[int] = 1
        class Other(MyBaseSettings):
            colour: int
    """)
    assert {key for key, _, _ in folder.edges("configures")} == {"config_key:SHOP_PORT", "config_key:API_KEY"}


def test_a_secret_is_in_no_store_export_or_answer(folder):
    folder.fill("""
        --- .env
        # was hunter2
        TOKEN=hunter2
        --- Dockerfile
        FROM base
        ENV TOKEN=hunter2
        --- compose.yaml
        services:
          web:
            environment:
              TOKEN: hunter2
        --- deploy.key
        hunter2
        --- app.py
        import os
        def connect(): return os.environ["TOKEN"]
    """)
    folder.git("init")
    folder.git("add", ".")
    folder.git("commit", "-m", "First")
    folder.write(".env", "# was hunter2\nTOKEN=hunter2\nLATER=hunter2\n")
    assert folder.kg("snapshot", "create").returncode == 0
    commands = [
        ("export",),
        ("show", ".env", "--at", "HEAD"),
        ("show", ".env"),
        ("show", "compose.yaml"),
        ("show", "Dockerfile"),
    ]
    answers = [folder.kg(*command) for command in (*commands, ("show", "config_key:TOKEN"))]
    assert all(answer.returncode == 0 and "TOKEN" in answer.stdout for answer in answers)
    assert not any("hunter2" in answer.stdout + answer.stderr for answer in answers)
    assert folder.edges("configures") == {
        *((source, "configures", "config_key:TOKEN") for source in (".env", "Dockerfile", "service:web")),
        (".env", "configures", "config_key:LATER"),
        ("config_key:TOKEN", "configures", "app.py::connect"),
    }

    files = [file for file in (folder.root / ".git/kengraph").rglob("*") if file.is_file()]
    stored = [file.read_bytes() for file in files]
    stored += [value for file in files if file.suffix == ".db" for value in decompressed_values(file)]
    assert {b"\nTOKEN=\n", b"\nTOKEN=\nLATER=\n"} <= set(stored)
    assert not any(b"hunter2" in content for content in stored)


def decompressed_values(path):
    with closing(apsw.Connection(str(path))) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            for value in chain.from_iterable(database.execute(f'SELECT * FROM "{table}"')):
                with suppress(TypeError, zlib.error):
                    yield zlib.decompress(value)
