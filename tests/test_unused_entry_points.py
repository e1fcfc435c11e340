"""What keeps code alive. In each case, exactly the names that contain `dead` are listed."""

import re
import textwrap
from pathlib import PurePath

import pytest
from support import sections

CASES = {
    "typescript: a tool's file at the top of a workspace's package": """
        --- apps/web/package.json
        {"private": true}
        --- apps/web/plopfile.cjs
        module.exports = function (plop) {}
        --- apps/web/src/deadFile.ts
        export const deadValue = 1
    """,
    "python: templates with the suffix of prose": """
        --- main.py
        from shop import Order
        def main(): Order().save()
        --- shop.py
        class Order:
            def save(self): ...
            def total(self): ...
            def items(self): ...
            def deadmethod(self): ...
        --- templates/mail.txt
        You paid {{ order.total }}.
        --- templates/report.md
        {% if order.items %}Some{% endif %}
        --- docs/guide.md
        Write {{ order.deadmethod }}.
    """,
    "python: a module named setup.py makes no library": """
        --- main.py
        from shop import setup, tax
        def main(): setup.setup(), tax.add()
        --- shop/__init__.py
        --- shop/setup.py
        def setup(): ...
        --- shop/tax.py
        def add(): ...
        def dead_function(): ...
        --- kit/__init__.py
        --- kit/setup.py
        from setuptools import setup
        setup(name="kit")
        --- kit/api.py
        def offered(): ...
    """,
    "typescript: the patterns of tools that only read files load none": """
        --- vitest.config.ts
        export default { root: './src', coverage: { include: ['src/**/*.ts'] } }
        --- tailwind.config.js
        module.exports = { content: ['./src/**/*.{js,ts}'] }
        --- vite.config.ts
        export default {
          alias: './src',
          test: { include: ['src/**/*.test.{ts,tsx}'] },
        }
        --- orm.config.ts
        export default { entities: ['src/**/*.entity.ts'] }
        --- src/pot.entity.ts
        export class Pot {}
        --- src/deadToo.ts
        export function deadToo() {}
    """,
    "python: decorators, bases and scripts": """
        --- main.py
        import functools, celery, library
        from shop import Base, Cart, Mixed, Sink
        def main():
            Cart().total()
            Mixed().own()
            library.dump(Sink())
        @celery.task
        def nightly(): _helper()
        def _helper(): ...
        @functools.cache
        def dead_cached(): ...
        def silenced(): ...  # kg: keep
        DEAD_LIMIT = 1
        DEAD_PATTERN = _compiled = None
        application = library.wsgi()
        def build(): ...
        DEAD_BUILT = build()
        --- shop.py
        import library
        class Base:
            def total(self): ...
        class Cart(Base):
            field = 1
            def total(self): ...
            def __str__(self): ...
            def dead_method(self): ...
        class Mixin:
            def hook(self): ...
        class Mixed(Mixin, library.View):
            def own(self): ...
            def _private_hook(self): ...
        class Sink:
            def accept(self): ...
        class Command(library.Command):
            def handle(self): ...
        class Row(db.Model): ...
        class DeadError(Exception): ...
        --- tool.py
        def work(): ...
        def dead_in_script(): ...
        work()
        --- Makefile
        all: ; python -m tool
    """,
    "python: possible uses": """
        --- main.py
        import callbacks, importlib, library
        from shop import Backend, Cart, Visitor, Shell
        def main(thing, kind):
            cart = Cart()
            cart.total()
            thing.unresolved()
            library.schedule("jobs.by_string")
            library.load("extra.hooks_module")
            library.register(callbacks)
            Visitor().visit(kind)
            Shell().run(kind)
            # dead_in_comment
            library.use("shop.Backend", Backend().own())
        def dead_caller(thing): thing.dead_callee()
        --- loader.py
        import importlib
        def main(kind): importlib.import_module(f"formats.{kind}")
        --- shop.py
        class Cart:
            def total(self): ...
            def unresolved(self): ...
            def in_template(self): ...
            def dead_callee(self): ...
            def dead_in_comment(self): ...
            def dead_in_note(self): ...
            def for_plugins(self): ...
        class Visitor:
            def visit(self, kind): getattr(self, f"visit_{kind}")()
            def visit_leaf(self): ...
            def dead_leaf(self): ...
        class BaseBackend:
            def own(self): ...
            def hook(self): ...
        class Backend(BaseBackend): ...
        class Shell:
            def run(self, name): getattr(self, name)()
            def anything(self): ...
        --- jobs.py
        def by_string(): ...
        def by_config(): ...
        def dead_job(): ...
        --- callbacks.py
        def on_start(): ...
        --- extra/hooks_module.py
        def on_stop(): ...
        --- formats/csv_format.py
        def parse(): ...
        --- page.html
        {{ cart.in_template }} and other jobs
        --- deploy.yaml
        handler: jobs.by_config
        --- README.md
        Call `for_plugins`.
        --- CHANGELOG.md
        Added `dead_in_note`.
    """,
    "python: a manifest's entry points": """
        --- pyproject.toml
        [project]
        name = "acme"
        scripts = { acme = "acme.cli:start" }
        entry-points.linter = { acme = "acme.rules" }
        --- acme/cli.py
        def start(): ...
        def dead_beside_it(): ...
        --- acme/rules.py
        def check(): ...
    """,
    "django": """
        --- app/urls.py
        from django.urls import path
        from app import views
        urlpatterns = [path("", views.home)]
        --- app/views.py
        from app.models import Book
        def home(request): Book().lend()
        def dead_view(request): ...
        --- app/models.py
        from django.db import models
        class Book(models.Model):
            class Meta: ordering = []
            def lend(self): ...
            def clean(self): ...
            def dead_method(self): ...
        --- app/migrations/0001.py
        def forwards(): ...
    """,
    "typescript": """
        --- package.json
        {"private": true, "scripts": {"start": "node src/start.ts"}}
        --- src/start.ts
        import { Store } from "./store"
        import * as all from "./all"
        new Store().read()
        register(all)
        import(`./modes/${mode}.ts`)
        window.onload = function () {}
        --- src/store.ts
        export class Store {
          read() {}
          @Cron()
          nightly() {}
          @Listen({
            topic: "a",
          })
          listen() {}
          toJSON() {}
          deadMethod() {}
        }
        const server = listen()
        @Injectable()
        export class Service {
          onModuleInit() {}
          own() {}
          deadInService() {}
        }
        @Plugin()
        export class Unknown { own() {} hook() {} }
        new Service().own(new Unknown().own())
        export const deadArrow = () => 1
        export interface DeadShape {}
        declare module "auth" {
          interface Token { id: string }
        }
        --- src/all.ts
        export function passedOn() {}
        --- src/modes/dark.ts
        export const colours = {}
        --- src/app/shop/page.tsx
        export default function Page() {}
        export const revalidate = 1
        --- src/parts/DeadButton.vue
        <template><b /></template>
        --- tsconfig.tsbuildinfo
        {"fileNames": ["./src/store.ts"]}
        --- src/parts/chart.tsx
        export default function Chart() {}
        --- guide.mdx
        import Figure from "./src/parts/chart"
        --- vite.config.ts
        export const options = {}
    """,
    "npm library": """
        --- package.json
        {"name": "acme", "main": "dist/index.js", "exports": {"./extra": "./dist/extra.js"}}
        --- src/index.ts
        export * from "./client"
        export { one } from "./numbers"
        --- src/client.ts
        export class Client { send() {} private deadPrivate() {} }
        --- src/numbers.ts
        export function one() {}
        export function deadTwo() {}
        --- src/extra.ts
        export function extra() {}
    """,
    "go": """
        --- go.mod
        module acme
        --- main.go
        package main
        type row struct{ Name string }
        func (row) TableName() string { return "" }
        func (r row) save() {}
        func (row) deadMethod() {}
        const (
            first = iota
            second
        )
        func init() {}
        func main() { row{}.save() }
        func DeadFunction() {}
    """,
    "java": """
        --- App.java
        public class App {
            public static void main(String[] a) { new Cart().total(); }
        }
        --- Cart.java
        @lombok.Data
        public class Cart implements java.io.Serializable {
            private static final long serialVersionUID = 1;
            private static final int DEAD_LIMIT = 1;
            private String name;
            private final Watcher watcher = new Watcher() {
                public void changed() {}
            };
            public void total() {}
            public int getSize() { return 0; }
            @Override public String toString() { return ""; }
            public void deadMethod() {}
        }
        --- Jobs.java
        @Component
        public class Jobs {
            @Scheduled(cron = "*")
            void nightly() {}
            private void deadPrivate() {}
        }
        --- DeadClass.java
        public class DeadClass {}
    """,
    "kotlin": """
        --- App.kt
        fun main() { Cart.create().total() }
        class Cart {
            fun total() {}
            operator fun plus(other: Cart) {}
            fun deadMethod() {}
            companion object { fun create() = Cart() }
        }
        @Preview fun preview() {}
        fun deadFunction() {}
    """,
    "csharp": """
        --- Program.cs
        new Cart().Total();
        unknown.Shout();
        --- Cart.cs
        public class Cart {
            public int Size { get; set; }
            public void Total() {}
            public void Dispose() {}
            public void DeadMethod() {}
            [HttpGet]
            public void Annotated() {}
        }
        public class Mapping : Profile { public void Build() {} private void DeadPrivate() {} }
        public static class Extensions { public static void Shout(this string text) {} }
        public class DeadClass { [Required] public string Title { get; set; } }
    """,
    "rust": """
        --- Cargo.toml
        [package]
        name = "acme"
        --- src/main.rs
        #[derive(Debug)]
        struct Cart { size: u8 }
        impl Cart { fn total(&self) {} fn dead_method(&self) {} }
        impl Drop for Cart { fn drop(&mut self) {} }
        fn main() { Cart { size: 1 }.total() }
        #[no_mangle]
        pub fn exported() {}
        pub fn dead_function() {}
        #[cfg(test)]
        mod tests {
            fn helper() {}
            #[test]
            fn it_works() {}
        }
    """,
    "c": """
        --- main.c
        static void used(void) {}
        static void by_macro(void) {}
        #define RUN() by_macro()
        static void dead_static(void) {}
        void linked(void) {}
        int main(void) { used(); RUN(); }
    """,
    "rails": """
        --- config/routes.rb
        Rails.application.routes.draw { get "/", to: "books#index" }
        --- app/controllers/books_controller.rb
        class BooksController < ActionController::Base
          def index = Book.new.lend
        end
        --- app/models/book.rb
        class Book < ActiveRecord::Base
          before_save :tidy
          attr_accessor :draft
          def lend = send("notify_#{kind}")
          def notify_mail; end
          def tidy; end
          def to_param; end
          def title=(value); end
          def reload = super
          def dead_method; end
        end
        --- lib/fixes.rb
        module Net
          class HTTP
            def address; end
          end
        end
    """,
    "laravel": """
        --- routes/web.php
        <?php (new App\\Book())->lend();
        --- app/Book.php
        <?php namespace App;
        class Book extends \\Illuminate\\Database\\Eloquent\\Model {
            public function lend() {}
            public function scopeLent($query) {}
            protected function shortTitle(): Attribute {}
            public function deadMethod() {}
        }
        --- app/Listeners/Greet.php
        <?php class Greet { public function handle() {} }
        --- app/DeadClass.php
        <?php class DeadClass {}
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_only_dead_code_is_listed(folder, case):
    result = folder.fill(CASES[case]).unused(limit=0)
    listed = {PurePath(node.path).stem if node.id == node.path else node.name for node in result.nodes}
    assert listed == set(re.findall(r"(?i)\bdead\w+", CASES[case]))
    assert result.test_only == ()


def test_a_bom_and_crlf_change_nothing(folder):
    for path, text in sections("---", textwrap.dedent(CASES["python: decorators, bases and scripts"])).items():
        folder.write(path, text)
        clean = folder.project.unused(limit=0)
        folder.write(path, b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        assert folder.project.unused(limit=0) == clean
