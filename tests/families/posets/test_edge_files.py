import pytest

import grundy
from grundy.families.posets import Poset
from grundy.families.posets.chains import parse_edges
from grundy.families.posets.edge_lists import read_edges

CHAIN = {("a", "b"), ("b", "c")}


def read(tmp_path, text):
    (path := tmp_path / "order.txt").write_text(text, encoding="utf-8")
    return {*read_edges(path)[0]}


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize(
    ("up", "down"),
    [
        ("-->", "<--"),
        ("=>", "<=="),
        ("→", "←"),
        ("≤", "≥"),
        ("<<", ">>"),
        ("—>", "<—"),
        ("<=", ">="),
    ],
)
def test_arrows_in_any_spelling(tmp_path, gap, up, down):
    lines = f"a{gap}{up}{gap}b", f"c{gap}{down}{gap}b"
    assert read(tmp_path, "\n".join(lines)) == {*parse_edges(",".join(lines))} == CHAIN


def test_long_arrows_make_a_chain(tmp_path):
    (path := tmp_path / "order.txt").write_text("a --> b\nb --> c\n")
    assert grundy.solve(Poset(path)).value == 3


@pytest.mark.parametrize(
    "text",
    [
        'a -> b [label="x, y; z"]\nb -> c [color=red];\n',
        'digraph "G" {\n rankdir=BT; node [shape=box]\n// x -> y\n"a" -> b [label="#1",\n w=2];\n'
        "/* z */ b -> c\n}\n",
        "digraph { a -> b; b -> c }",
        "graph TD\n a[First one] -->|then| b\n b --> c((End))\n",
        "a,b,{}\nb,c,{'w': 1, 'x': 2}\n",
        "| lower | upper |\n|---|---|\n| a | b |\n| b | c |\n",
        "My order,2024\n\nfrom,to\na,b\nb,c\n",
        "a b\na b\nb,c\n",
        "“a” “b”\nb\u200b c\n",
    ],
)
def test_what_stands_around_the_edges_is_no_element(tmp_path, text):
    assert read(tmp_path, text) == CHAIN


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("lower,upper\ncafe\u0301,a\ncaf\u00e9,b\n", {("café", "a"), ("café", "b")}),
        ("a a'\na' a''\n", {("a", "a'"), ("a'", "a''")}),
        ("{} < {1}\n{1} < {1,2}\n", {("{}", "{1}"), ("{1}", "{1,2}")}),
        ("a < A\n", {("a", "A")}),
        ("-2 < -1\n", {(-2, -1)}),
        ("C# F#\nF# x-y\n", {("C#", "F#"), ("F#", "x-y")}),
        ("from,to\nlower,upper\nupper,d\n", {("lower", "upper"), ("upper", "d")}),
    ],
)
def test_names_are_kept_whole(tmp_path, text, edges):
    assert read(tmp_path, text) == edges


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\nb,c\nc,lower\nlower,upper\nupper,d\n", "line 4.*a heading.* or an edge"),
        ("a,b\nsource,target\nc,d\n", "line 2.*a heading.* or an edge"),
        ("a < b\nfrom,to\nc,d\n", "line 2.*a heading.* or an edge"),
        ("source,target\ntarget,x\n", "line 1.*a heading or an edge"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 3.*a heading or an edge"),
        ("from -> to\na -> b\n", "line 1.*a heading or an edge"),
        ("parent child\na b\n", "line 1.*a heading or a part"),
        ("My order\na -> b\n", "line 1.*a heading or a part"),
        ("Week 12\n1 2\n2 3\n", "line 1.*a heading or a part"),
        ("5\n1 2\n2 3\n", "line 1.*a judge's count or a part"),
        ("3 2\na b\nb c\n", "line 1.*a judge's count or a part"),
        ("lower,upper\nALGEBRA,a\nalgebra,b\n", "line 3: 'algebra' may be 'ALGEBRA' of line 2"),
        ("a -> b\nb. -> c\n", "line 2: 'b.' may be 'b' of line 1"),
        ("from,to,weight\na,b,1\nTotal,,1\n", "line 3.*totals or a part"),
        ("from,to\na,b\nb,NaN\n", "line 3.*missing value or an edge"),
        ("a,b\nb,c\nc d\n", "line 3.*one element or an edge"),
        ("a -> b\nMusic Theory\n", "line 2.*one element or an edge"),
        ("a -- b\n", "line 1.*up or down"),
        ("a <-> b\n", "line 1.*up or down"),
        ("a - b\n", "line 1.*up or down"),
        ("graph {\na -- b\n}", "line 2.*up or down"),
        ("a - > b\n", "line 1"),
        ("a-b\nb-c\n", "line 1.*one element or an edge"),
        ("a: b\nb: c\n", "line 1.*a name, or head a list"),
        ("-2<-1\n", "line 1.*negative number"),
        ("a => b\nc <= b\n", "line 2.*less or equal"),
        ("a -> b, c\n", "line 1.*list of names or"),
        ("a -> {b c}\n", "line 1.*group of names or"),
        ("a -> b [red]\n", "line 1.*label"),
        ("task #1,task #2\n", "line 1.*a name with # or"),
    ],
)
def test_a_doubtful_line_gets_both_readings(tmp_path, text, cause):
    with pytest.raises(grundy.GrundyError, match=cause):
        read(tmp_path, text)
