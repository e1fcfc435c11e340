"""A call gets an edge to an external name only if that name is real. Every `charge` here may be the project's own."""

import textwrap

import pytest

SOURCES = {
    "a.py": """
        import os, requests, tensorflow as tf
        from flask import g
        from lib import Column, Link, Model, Request, User
        class OwnLink(Link): ...
        class Proxy(Model):
            def __getattr__(self, name): ...
        class Order(Model):
            account = Link()
            payer = OwnLink()
            owner: Column[int]
            shop = property(len)
            session: requests.Session
            def pay(self, request: Request, proxy: Proxy):
                self.account.charge()
                self.payer.charge()
                self.owner.charge()
                self.shop.charge()
                request.user.charge()
                request.Wallet().charge()
                Order.objects.charge()
                User.objects.charge()
                g.project.charge()
                proxy.charge()
                self.save()
                self.session.post()
                Order.account.describe()
                requests.get()
                requests.Session().get()
                os.path.join()
                tf.keras.layers.Dense()
        """,
    "a.ts": """
        import axios from 'axios'; import { Request, store, Client } from 'lib';
        function pay(request: Request) {
          request.user.charge(); store.state.charge(); Client.current.charge(); window.app.charge();
          axios.get(); new Client().send(); process.stdout.write();
        }
        """,
    "a.go": """
        package a
        import ("net/http"; "example.com/lib")
        func pay(c *lib.Context) {
            c.User.charge(); lib.Config.Owner.charge()
            c.Copy(); lib.Writer.Write(); http.DefaultClient.Do()
        }
        """,
    "A.java": """
        import lib.Request; import lib.Factory;
        class A { void pay(Request request) {
          request.user.charge(); Factory.INSTANCE.charge();
          request.load(); new Factory.Builder().build(); org.lib.deep.Tools.run();
        } }
        """,
    "a.kt": """
        import lib.Request
        import lib.Factory
        fun pay(request: Request) {
          request.user.charge(); Factory.current.charge()
          request.load(); Factory.Builder().build()
        }
        """,
    "A.cs": """
        class A : Controller { void Pay(Request request) {
          request.User.charge(); Factory.Current.charge(); this.User.charge();
          request.Send(); Factory.Load(); new Lib.Deep.Client().Send();
        } }
        """,
    "a.php": """
        <?php use Lib\\Request; use Lib\\Model;
        class Proxy extends Model { function __call($name, $arguments) {} }
        class Order extends Model { function pay(Request $request, Proxy $proxy) {
          $request->user->charge(); $this->account->charge(); Model::$current->charge(); $proxy->charge();
          $request->input(); $this->save();
        } }
        """,
    "a.rs": """
        use lib::Request;
        fn pay(request: Request) { Request::DEFAULT.charge(); request.load(); lib::a::b::c::run(); }
        """,
    "a.cpp": """
        void pay(lib::Request request) { request.user.charge(); request.send(); lib::a::b::c::run(); }
        """,
}
REAL = {
    "a.py": "lib.Model.save requests.Session.post lib.Link.describe requests.get requests.Session.get os.path.join "
    "tensorflow.keras.layers.Dense",
    "a.ts": "axios.get lib.Client.send globalThis.process.stdout.write",
    "a.go": "example.com/lib.Context.Copy example.com/lib.Writer.Write net/http.DefaultClient.Do",
    "A.java": "lib.Request.load lib.Factory.Builder.build org.lib.deep.Tools.run",
    "a.kt": "lib.Request.load lib.Factory.Builder.build",
    "A.cs": "Request.Send Factory.Load Lib.Deep.Client.Send",
    "a.php": "Lib.Request.input Lib.Model.save",
    "a.rs": "lib.Request.load lib.a.b.c.run",
    "a.cpp": "lib.Request.send lib.a.b.c.run",
}


@pytest.mark.parametrize("path", SOURCES)
def test_only_real_external_members_are_called(folder, path):
    folder.write(path, textwrap.dedent(SOURCES[path]).lstrip())
    folder.project.index()
    called = {edge.target.partition(":")[2] for edge in folder.project.export().edges if edge.kind == "calls"}
    assert [name for name in called if name.endswith("charge")] == []
    assert set(REAL[path].split()) <= called
