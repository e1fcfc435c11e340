"""`check` lists the unresolved places that a changed signature or a route's lost name may have broken."""


def changed(folder, files, path, old, new):
    folder.fill(files).create_snapshot()
    folder.write(path, (folder.root / path).read_text().replace(old, new))
    return folder.project.check()


def possible(report):
    return [(finding.path, finding.line, finding.code, finding.is_likely) for finding in report.possible]


def test_an_unresolved_call_that_no_longer_fits_is_possible(folder):
    files = """
        --- doors.py
        class Door:
            def close(self, force=False): ...
        --- hall.py
        def leave(room):
            room.window.close()
            room.door.close()
            room.door.close(True)
            room.tap.close(1, 2, 3)
            return room.door.close
    """
    report = changed(folder, files, "doors.py", "force=False", "force")
    assert possible(report) == [("hall.py", 3, "old-signature", True), ("hall.py", 2, "old-signature", False)]
    assert (report.findings, report.failed) == ((), False)
    assert (
        "doors.py::Door.close, which now needs `force`:\n  hall.py:3  room.door.close()\n" in folder.kg("check").stdout
    )
    assert folder.kg("check", "--format", "github").stdout.startswith("::warning file=hall.py")


def test_a_template_with_the_suffix_of_a_note_has_possible_uses(folder):
    files = """
        --- shop.py
        class Order:
            def net_total(self): ...
        --- templates/mail.md
        {{ order.id }} has a net_total of
        {{ order.net_total }}
    """
    report = changed(folder, files, "shop.py", "net_total", "net")
    assert possible(report) == [("templates/mail.md", 2, "old-name", True)]


def test_a_routes_old_name_in_a_string(folder):
    files = """
        --- urls.py
        from django.urls import path
        def view(request): ...
        urlpatterns = [path("pots/", view, name="pot-list")]
        --- settings.py
        # "pot-list" is the start
        LOGIN_REDIRECT_URL = "pot-list"
        PAGE = "pot-list.html"
    """
    report = changed(folder, files, "urls.py", "pot-list", "pots")
    assert possible(report) == [("settings.py", 2, "old-name", True)]


def test_a_routes_old_helper_but_no_path_that_only_ends_alike(folder):
    files = """
        --- config/routes.rb
        Rails.application.routes.draw do
          resources(:pots, only: []) { get :chart, on: :member }
        end
        --- app/views/pots/index.html.erb
        <%= link_to "Chart", chart_pot_path(1) %>
        <%= render "shared/chart" %>
        --- app/helpers/menu.rb
        MENU = [:chart_pot_path]
    """
    report = changed(folder, files, "config/routes.rb", ":chart", ":graph")
    assert [finding.line for finding in report.findings] == [1]
    assert possible(report) == [("app/helpers/menu.rb", 1, "old-name", True)]
