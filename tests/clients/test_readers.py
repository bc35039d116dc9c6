import gzip

import pytest

from service.cli.readers import read_source
from service.cli.readers.ends import read_end
from service.cli.readers.source import FileOptions
from service.cli.readers.text import Unreadable

ROADS = [("Bern", "Zürich", 1.5), ("Zürich", "Chur", 1200)]
PLAIN = "from,to,weight\nBern,Zürich,1.5\nZürich,Chur,1200\n"


def read(content, name="roads.csv", notes=None, **hints):
    content = content.encode() if isinstance(content, str) else content
    return read_source(name, content, FileOptions(**hints), (notes if notes is not None else []).append).request[
        "problem"
    ]


def edges(content, **options):
    return list(zip(*read(content, **options)["edges"].values(), strict=True))


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        gzip.compress(PLAIN.encode(), mtime=0),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", " | "),
        PLAIN.replace(",", ",\t"),
        PLAIN.replace(",", "   "),
        PLAIN.replace("from,to,weight\n", ""),
        PLAIN.replace("from,to,weight", "Abfahrt,Ankunft,Strecke"),
        PLAIN.replace("Zürich,C", "Zu\u0308rich\u00a0,C"),
        PLAIN.replace("weight\n", "weight\n,,km\n# surveyed, 2024\n") + "Total,,1201.5\n\nSource: a survey\n",
        "Roads, Swiss;;\n;;\nBern;Zürich;1,5\nZürich;Chur;1.200\n",
        "sep=;\nvon;nach;Länge\nBern;Zürich;1,50\nZürich;Chur;1 200,00\n",
        'Cost (CHF),toNode,From city\n1.5,Zürich,Bern\n"1,200",Chur,Zürich\n',
        "1.5\tBern\tZürich\n1.2e3\tZürich\tChur\n",
        ",source,target,road,length\n0,Bern,Zürich,A1,1.5 km\n1,Zürich,Chur,A3,1'200 km\n",
        "from,to,lanes,weight,,\nBern,Zürich,2,1.5,,\nfrom,to,lanes,weight,,\nZürich,Chur,3,1200,,\n",
    ],
)
def test_one_table_saved_in_many_ways(content):
    assert edges(content) == ROADS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1,2,7\n2,3.0,8\n", [(1, 2, 7), (2, 3, 8)]),
        ('007,2,7\n2,="03",8\n', [("007", "2", 7), ("2", "03", 8)]),
        ("a,b\nb,c\n", [("a", "b"), ("b", "c")]),
        ("start,end,4\nend,x,5\n", [("start", "end", 4), ("end", "x", 5)]),
        ("u,v\nv,w\nw,u\n", [("u", "v"), ("v", "w"), ("w", "u")]),
        ('from,to,km\n"Paris, TX",Waco,1.234\n', [("Paris, TX", "Waco", 1.234)]),
    ],
)
def test_names_are_not_taken_for_something_else(content, expected):
    assert edges(content) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("from,to,km,minutes\na,b,1,2\n", "'km', 'minutes'.*--columns"),
        ("a,b,1,2\nb,c,3,4\n", "4 columns and no header"),
        ("to,weight\na,1\nb,2\n", "not clear"),
        ("a;b;1,234\nb;c;2\n", "Line 1: '1,234'.*--decimal"),
        ("a;b;1.234\nb;c;2\n", "Line 1: '1.234'.*--decimal"),
        ("a;b;1,5\nb;c;2.5\n", "mix decimal points and commas"),
        ("from,to,weight\na,b,1,5\nb,c,2\n", "Line 2 has more cells"),
        ("a,b,1 km\nb,c,900 m\n", "not in one unit"),
        ("1,2,n/a\n2,3,4\n3,4,5\n", "Line 1: the weight 'n/a'"),
        ("a,b,1\nb,c,\nc,d,2\n", "Line 2 has no weight"),
        ("a,b,1\n,c,2\nc,d,2\n", "Line 2 lacks one end"),
        ("a,b,-1\n", "Line 1.*zero or more"),
        ('a,b,1\n"b,c,2\nc,d,3\n', "Line 2 opens a quotation mark"),
        ("from,to,weight\n", "no edges"),
        (" \n", "empty"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(content)


def test_options_settle_what_is_ambiguous():
    table = "from,to,km,minutes\na,b,1,2\n"
    assert edges(table, columns=["to", "from", "Minutes"]) == [("b", "a", 2)]
    assert edges(table, columns=["1", "2"]) == [("a", "b")]
    assert [edges("a;b;1,234\n", decimal=mark)[0][2] for mark in ",."] == [1.234, 1234]
    assert edges("Łódź,Brno,1\n".encode("cp1250"), encoding="cp1250") == [("Łódź", "Brno", 1)]


def test_guesses_are_announced():
    notes = []
    read("from,to,toll\nBern,Zürich,1\nBERN,Chur,2\n".encode("cp1252"), notes=notes)
    assert all(word in note for word, note in zip(("cp1252", "'toll'", "'BERN'"), notes, strict=True))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('\ufeff {"type": "sudoku"}', "sudoku"),
        ('{"summary": "", "request": {"problem": {"type": "motion"}}}', "motion"),
        ('{"directed": false, "nodes": [], "links": []}', "graph"),
        ("NAME: x\r\ndimension : 3\r\n", "tsp"),
        ("type octile\nheight 1\n", "grid"),
        ("c roads\np sp 2 1\na 1 2 3\n", "graph"),
        ("c map\np edge 2 1\ne 1 2\n", "coloring"),
    ],
)
def test_a_file_without_a_name_is_known_by_its_content(content, kind):
    assert read(content, name="-")["type"] == kind


def test_an_end_is_read_as_its_problem_spells_it():
    assert read_end("1", {"type": "graph", "edges": [["1", "2"]]}) == "1"
    assert read_end("1", {"type": "graph", "edges": [[1, 2]]}) == 1
    assert read_end("1", {"type": "graph", "dimacs": "a 1 2 3"}) == 1
    assert read_end("3, 4.5", {"type": "motion"}) == [3, 4.5]
    assert [read_end(text, {"ref": "x"}) for text in ("3,4", "7", "Bern")] == [[3, 4], 7, "Bern"]


def test_a_repeated_key_is_refused():
    with pytest.raises(Unreadable, match="The key 'a' occurs more than once"):
        read('{"type": "graph", "adjacency": {"b": {"a": 1}, "a": {"b": 1}, "a": {"c": 2}}}', "a.json")
