"""A request in one repository reaches a handler in another."""

from shared_support import edit, places

SERVICE = """
    --- backend/requirements.txt
    flask
    --- backend/app.py
    import flask
    app = flask.Flask(__name__)
    def total(): ...
    @app.get("/orders/<int:number>")
    def show(number): return total()
    @app.get("/health")
    def health(): ...
"""
CLIENT = """
    --- client.py
    import requests
    def order(number): return requests.get(f"http://orders:8000/orders/{number}")
    def page(): return order(1)
    def ping(): requests.get("http://carts/health")
    def weather(): requests.get("https://weather.example.com/health")
"""


def test_the_impact_of_a_handler_names_its_clients_and_no_others(organisation):
    organisation.published("web", CLIENT)
    organisation.published("carts", SERVICE + "\n")
    orders = organisation.repository("orders", SERVICE)
    impact = orders.project.impact("total", shared=organisation.url)
    assert places(impact.dependents) == ["web:client.py:2", "web:client.py:3"]
    assert impact.routes["web//client.py::page"].ids[1:4] == (
        "web//client.py::order",
        "api_endpoint:GET /orders/<int:number>",
        "backend/app.py::show",
    )
    assert places(orders.project.impact("health", shared=organisation.url).dependents) == []
    assert places(orders.project.callers("show", depth=2, shared=organisation.url).edges) == ["web:client.py:2"]


def test_check_finds_a_request_to_a_route_that_is_gone(organisation):
    orders = organisation.published("orders", SERVICE)
    organisation.published("web", CLIENT)
    edit(orders, "backend/app.py", "number", "key")
    assert orders.project.check(shared=organisation.url).findings == ()
    edit(orders, "backend/app.py", "/orders/", "/v2/orders/")
    findings = orders.project.check(shared=organisation.url).findings
    assert places(findings) == ["web:client.py:2"]
    assert findings[0].code == "broken-request"


def test_an_at_sign_in_a_path_is_not_taken_for_the_end_of_a_password(organisation):
    client = """
        --- client.py
        import requests
        def plain(): requests.get("http://orders:8000/orders/@me")
        def signed_in(): requests.get("http://ann:hunter2@orders/orders/7")
    """
    organisation.published("web", client)
    orders = organisation.repository("orders", SERVICE.replace("<int:number>", "<number>"))
    assert places(orders.project.impact("total", shared=organisation.url).dependents) == [
        "web:client.py:2",
        "web:client.py:3",
    ]


def test_the_impact_of_a_library_runs_through_a_service_to_its_clients(organisation):
    library = organisation.published(
        "money", '--- pyproject.toml\n[project]\nname = "money"\n--- money.py\ndef add(): ...\n'
    )
    organisation.published("web", CLIENT)
    service = SERVICE.replace("flask\n    ---", "money\n    ---").replace(
        "def total(): ...", "from money import add as total"
    )
    organisation.published("orders", service)
    dependents = library.project.impact("add", shared=organisation.url).dependents
    assert places(dependents) == ["orders:backend/app.py:5", "web:client.py:2", "web:client.py:3"]


def test_a_remote_procedure_is_joined_to_its_clients_by_its_full_name(organisation):
    proto = "--- shop.proto\npackage shop;\nservice Carts { rpc GetCart(Ask) returns (Ask); }\nmessage Ask {}\n"
    server = (
        "--- app.py\nimport shop_pb2_grpc\nclass Server(shop_pb2_grpc.CartsServicer):\n    def GetCart(self): ...\n"
    )
    client = "--- front.py\nimport shop_pb2_grpc\ndef view(): shop_pb2_grpc.CartsStub(None).GetCart(None)\n"
    organisation.published("web", proto + client)
    organisation.published("golf", proto.replace("package shop", "package golf") + client)
    admin = organisation.published("admin", proto + client.replace("view", "audit"))
    carts = organisation.published("carts", proto + server)
    clients = ["admin:front.py:2", "web:front.py:2"]
    assert sorted(places(carts.project.impact("Server.GetCart", shared=organisation.url).dependents)) == clients
    assert sorted(places(carts.project.callers("/shop.Carts/GetCart", shared=organisation.url).edges)) == clients

    def broken_elsewhere(repository):
        edit(repository, "shop.proto", "GetCart", "Fetch")
        return sorted(places(repository.project.check(shared=organisation.url).findings))

    assert broken_elsewhere(carts) == clients
    assert broken_elsewhere(admin) == []
