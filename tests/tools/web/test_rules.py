"""The address rules as pure functions. Nothing here opens a connection."""

from ipaddress import IPv4Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes.config import load
from hermes.config.web import NetworkSettings
from hermes.errors import ConfigError, ToolError
from hermes.tools.web.rules import is_among, is_private, parse

PRIVATE = """127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 127.0.0.1. １２７.０.０.１ 0 0.0.0.0
10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 192.0.0.100
localhost LOCALHOST. app.localhost [::1] [::] [fe80::1] [fc00::1] [fec0::1] [ff02::1]
[::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::] public.example@127.0.0.1"""
PUBLIC = "example.com 例子.cn 8.8.8.8 198.18.0.1 198.19.255.255 [2606:4700::1] [::ffff:8.8.8.8]"


@pytest.mark.parametrize("host", PRIVATE.split())
def test_a_private_address_is_known_in_any_spelling(host):
    assert is_private(parse(f"http://{host}/").raw_host)


@pytest.mark.parametrize("host", PUBLIC.split())
def test_public_addresses_and_a_proxys_stand_ins_are_not_private(host):
    assert not is_private(parse(f"http://{host}/").raw_host)


@given(st.integers(0, 2**32 - 1))
def test_every_form_of_an_address_is_judged_alike(number):
    ip = IPv4Address(number)
    forms = [ip, number, hex(number), f"[::ffff:{ip}]", f"[64:ff9b::{ip}]"]
    assert len({is_private(parse(f"http://{form}").raw_host) for form in forms}) == 1


@pytest.mark.parametrize(
    "address",
    ["file:///a.txt", "ftp://a.test", "a.test", "http://", "http://[", "http://a:x", "http://a b/",
     "javascript:1", "http://.", "http://a.test/" + "x" * 20_000],
    ids=lambda address: address[:20],
)  # fmt: skip
def test_what_is_not_a_web_address_is_refused(address):
    with pytest.raises(ToolError, match="Cannot use the address"):
        parse(address)


@given(st.text("ht:/@[]%.\\#?0x1a中。 \0\n") | st.text())
def test_any_text_is_refused_or_parsed_to_a_stable_form(text):
    try:
        url = parse(f"http://{text}")
    except ToolError:
        return
    assert parse(str(url)).raw_host == url.raw_host


@pytest.mark.parametrize(
    ("address", "known", "among"),
    [
        ("http://a.test/", "http://a.test", True),
        ("http://a.test/x", "http://a.test/x#top", True),
        ("http://a.test/%E4%B8%AD", "http://a.test/中", True),
        ("http://a.test/x", "http://a.test/x然后总结", True),
        ("http://a.test/x_(y)", "http://a.test/x_(y", True),
        ("http://a.test/x?d=1", "http://a.test/x", False),
        ("http://a.test/x.,;", "http://a.test/x", False),
        ("http://a.te", "http://a.test", False),
        ("http://d.a.test/", "http://a.test/", False),
    ],
)
def test_word_for_word(address, known, among):
    assert is_among(address, [known]) == among


@pytest.mark.parametrize(
    ("entry", "inside", "outside"),
    [
        ("A.test", ("a.test", 81), ("b.a.test", 80)),
        ("https://a.test/", ("a.test", 443), ("aa.test", 443)),
        ("*.a.test", ("b.a.test", 80), ("ba.test", 80)),
        ("localhost:8000", ("localhost", 8000), ("localhost", 8001)),
        ("10.0.0.0/8", ("10.2.3.4", 80), ("10.a.test", 80)),
        ("::1", ("::1", 80), ("::2", 80)),
        ("[::1]:81", ("::1", 81), ("::1", 80)),
        ("例子.cn", ("xn--fsqu00a.cn", 80), ("cn", 80)),
    ],
)
def test_an_allowed_host_covers_itself_alone(entry, inside, outside):
    network = NetworkSettings((entry,))
    assert network.allows(*inside) and not network.allows(*outside)


@pytest.mark.parametrize("entry", ["a.test/docs", "192.168.*"])
def test_an_entry_that_could_never_match_is_an_error(entry):
    with pytest.raises(ConfigError, match="is not a host"):
        load(None, {"network": {"allow": [entry]}})


def test_hosts_typed_on_one_line_are_each_allowed():
    network = load(None, {"network": {"allow": ["a.test, b.test", ""]}}).settings.network
    assert network.allow == ("a.test", "b.test")
