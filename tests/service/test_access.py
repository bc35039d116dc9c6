"""Keys, the defaults without them, CORS, and settings that make no sense."""

import pytest
import yaml
from click.testing import CliRunner

from service.cli import main
from service.settings import Settings
from tests.running import TINY, Caller, answer, problem_document, serving
from workers.limits import BadSetting

GAME = "https://game.example"
KEYS = {"shop": "shop-key-for-tests", "shop again": "next-shop-key-for-tests", "app": "app:key-for-tests"}
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    keys = ", ".join(f"{name.split()[0]}:{key}" for name, key in KEYS.items())
    with serving(tmp_path_factory.mktemp("keys"), DEEPEN_API_KEYS=keys, DEEPEN_CORS_ORIGINS=f"{GAME}:443/") as caller:
        yield caller


def test_every_v1_route_needs_a_key_and_no_other_does(stranger):
    for path, operations in yaml.safe_load(stranger.get("/openapi.yaml").text)["paths"].items():
        for method in operations.keys() - {"parameters"}:
            for authorization in None, "Bearer", "Bearer wrong", f"Basic {KEYS['shop']}", "Bearer \xff":
                reply = stranger.http.request(method, stranger.url + path, headers={"Authorization": authorization})
                assert reply.status_code == (401 if path.startswith("/v1") else 200), (method, path)
    assert stranger.get("/v1/jobs").headers["WWW-Authenticate"] == "Bearer"
    assert stranger.get("/docs", headers={"Host": "search.example"}).ok


def test_each_name_sees_only_its_own_things(stranger):
    shop, shop_again, app = (Caller(stranger.port, key) for key in KEYS.values())
    batch = answer(shop.post("/v1/batches?wait=60", {"jobs": [{"problem": TINY}]}))
    job, ref = batch["jobs"][0], answer(shop.post("/v1/problems", TINY), 201)["id"]
    assert shop.run({"problem": {"ref": ref}})["status"] == "succeeded"  # Now every cache has it.

    for path in f"/v1/jobs/{job['id']}", f"/v1/problems/{ref}":
        assert problem_document(app.get(path), 404) and problem_document(app.delete(path), 404)
        assert shop_again.get(path).ok
    problem_document(app.get(f"/v1/batches/{batch['id']}"), 404)
    problem_document(app.get(f"/v1/jobs/{job['id']}/events"), 404)
    problem_document(app.post(f"/v1/jobs/{job['id']}/stop"), 404)
    problem_document(app.post("/v1/jobs", {"problem": {"ref": ref}}), 422)
    assert (answer(app.get("/v1/jobs"))["jobs"], answer(app.get("/v1/problems"))["problems"]) == ([], [])

    assert answer(app.post("/v1/problems", TINY), 201)["id"] == ref and app.delete(f"/v1/problems/{ref}").ok
    assert answer(shop.get(f"/v1/problems/{ref}")) == TINY


def test_keys_are_never_logged(stranger):
    shop = Caller(stranger.port, KEYS["shop"])
    shop.get(f"/v1/jobs/{KEYS['shop']}?key={KEYS['shop']}")
    shop.run({"problem": TINY})
    assert '"owner":"shop"' in stranger.process.log and "key-for-tests" not in stranger.process.log


def test_only_named_origins_are_let_in_by_cors(stranger):
    allowed = stranger.http.options(stranger.url + "/v1/jobs", headers=PREFLIGHT | {"Origin": GAME})
    assert allowed.status_code == 204 and "Authorization" in allowed.headers["Access-Control-Allow-Headers"]
    for reply in allowed, stranger.get("/v1/jobs", headers={"Origin": GAME}):
        assert (reply.headers["Access-Control-Allow-Origin"], reply.headers["Vary"]) == (GAME, "Origin")
    refused = stranger.http.options(stranger.url + "/v1/jobs", headers=PREFLIGHT | {"Origin": GAME + ".example"})
    assert problem_document(refused, 403) and "Access-Control-Allow-Origin" not in refused.headers


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example", "Origin": "http://localhost.other.example"}, 403),
        ({"Host": "localhost:8", "Origin": "http://localhost:8"}, 200),
        ({"Host": "[::1]:8"}, 200),
    ],
)
def test_without_keys_only_this_machines_own_pages_may_call(service, headers, status):
    assert service.get("/v1/jobs?limit=1", headers=headers).status_code == status


@pytest.mark.parametrize("command", ["serve", "api"])
def test_without_keys_the_service_will_not_listen_beyond_loopback(command, tmp_path):
    words = [command, "--host", "0.0.0.0", "--redis-url", f"unix://{tmp_path}/none"]
    run = CliRunner().invoke(main, words, env={"DEEPEN_API_KEYS": None})
    assert run.exit_code == 1 and "DEEPEN_API_KEYS" in run.output


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DEEPEN_API_KEYS", "secret"),
        ("DEEPEN_API_KEYS", "shop:"),
        ("DEEPEN_API_KEYS", " , "),
        ("DEEPEN_API_KEYS", "shop:secret,app:secret"),
        ("DEEPEN_WEBHOOK_SECRET", "whsec_secret!"),
        ("DEEPEN_WEBHOOK_ALLOW", "10.0.0.0/99"),
        ("DEEPEN_CORS_ORIGINS", "*"),
        ("DEEPEN_MAX_QUEUED", "0"),
        ("DEEPEN_MAX_BODY_MB", "1.5"),
    ],
)
def test_a_bad_setting_is_named_without_repeating_a_secret(name, value):
    with pytest.raises(BadSetting, match=name) as caught:
        Settings.read({name: value})
    assert "secret" not in str(caught.value)
