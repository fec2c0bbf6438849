"""Network files as people save them."""

import gzip

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genewire as gw
from genewire.io._dense import read_dense
from genewire.io._edges import read_edges
from genewire.io._table import Table

NAMES = ["HLA-A", "7SK", "NA", "1-Mar", "007"]
WEIGHTS = np.array(
    [
        [0, 1, 0, 2, 0],
        [1, 0, 0.5, 0, 0],
        [0, 0.5, 0, -0.25, 0],
        [2, 0, -0.25, 0, 3],
        [0, 0, 0, 3, 0],
    ]
)
MATRIX = pd.DataFrame(WEIGHTS, NAMES, NAMES)
EDGES = pd.DataFrame(
    [(NAMES[i], NAMES[j], WEIGHTS[i, j]) for i, j in np.argwhere(np.triu(WEIGHTS))],
    columns=["source", "target", "weight"],
)
DIALECTS = [
    {},
    {"sep": "\t"},
    {"sep": " "},
    {"sep": ";"},
    {"sep": ";", "decimal": ","},
    {"sep": "\t", "decimal": ","},
    {"sep": " ", "decimal": ","},
    {"decimal": ","},
    {"quoting": 1},
    {"quoting": 2, "sep": " "},
]
DAMAGE = [
    lambda text, sep: text,
    lambda text, sep: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text, sep: text.replace("\n", "\r"),
    lambda text, sep: "\n" + text.replace("\n", f"\n{sep * 2}\n", 2) + "\n \n",
    lambda text, sep: "Network\n\n# made on Monday, by me\n" + text,
    lambda text, sep: text.replace("\n", f"{sep * 2}\n"),
    lambda text, sep: text.replace(sep, f"{sep} ").rstrip() if '"' not in text else text,
]


@pytest.fixture
def read(tmp_path):
    def read(text, name="network.txt", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return gw.get.network(gw.read_networks({"a": path}, **options))

    return read


def assert_is_example(network):
    assert sorted(network.nodes) == sorted(NAMES)
    np.testing.assert_array_equal(network.to_pandas().loc[NAMES, NAMES], WEIGHTS)


@pytest.mark.parametrize("dialect", DIALECTS, ids=str)
@pytest.mark.parametrize(
    ("frame", "layout"),
    [
        (MATRIX, {}),
        (MATRIX, {"index_label": False}),
        (MATRIX.iloc[::-1], {"index_label": "gene"}),
        (EDGES, {"index": False}),
        (EDGES, {"index": False, "header": False}),
        (EDGES, {}),
        (EDGES, {"index_label": False}),
        (EDGES.rename(columns=str.upper).iloc[:, ::-1], {"index": False}),
        (EDGES.set_axis(["a gene", "its partner", "r"], axis=1), {"index": False}),
    ],
)
def test_saved_forms_equal_the_clean_one(read, frame, layout, dialect):
    text = frame.to_csv(**layout, **dialect)
    for damage in DAMAGE:
        assert_is_example(read(damage(text, dialect.get("sep", ","))))


@pytest.mark.parametrize("sep", ["\t", ",", ";", " "])
@pytest.mark.parametrize("title", ["Liver network of male mice, week 2", "Exported, 2024"])
def test_a_title_that_the_delimiter_cuts_up(read, title, sep):
    assert_is_example(read(f"{title}\n{EDGES.to_csv(index=False, sep=sep)}"))
    assert_is_example(read(f"{title} in the form of a labelled matrix\n{MATRIX.to_csv(sep=sep)}"))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_matrix_read_in_pieces_keeps_every_digit(tmp_path, monkeypatch, ending):
    monkeypatch.setattr("genewire.io._dense._PIECE_BYTES", 1000)
    values = np.random.default_rng(0).normal(size=(30, 20)) ** 9
    frame = pd.DataFrame(values).rename(index="Müller {}".format)
    frame.to_csv(tmp_path / "w.csv", quoting=2, lineterminator=ending)
    names, found = read_dense(Table(tmp_path / "w.csv"))
    assert names == list(frame.index)
    np.testing.assert_array_equal(found, values)


@pytest.mark.filterwarnings("ignore:.*in both directions")
@pytest.mark.parametrize("directed", [False, True])
def test_edges_read_in_blocks_fill_the_matrix(read, monkeypatch, directed):
    monkeypatch.setattr("genewire.io._table._BLOCK_BYTES", 1)
    rng = np.random.default_rng(0)
    names = np.array([f"gene {at}" for at in range(300)])
    weights = rng.normal(size=(300, 300)).round(1) / 3
    weights = weights if directed else weights + weights.T
    # Sorted, so that later blocks bring new names. Some rows are repeats or loops.
    rows, cols = np.sort(rng.integers(300, size=5000)), rng.integers(300, size=5000)
    frame = pd.DataFrame({"to": names[cols], "from": names[rows], "weight": weights[rows, cols]})
    listed = np.zeros((300, 300), bool)
    listed[rows, cols] = True
    expected = weights * (listed if directed else listed | listed.T)
    tidy = frame.to_csv(index=False)
    for text in (tidy, " ,".join(tidy.rsplit(",", 2))):  # a space after a name in the last block
        found = read(text, directed=directed).to_pandas().loc[names, names]
        np.testing.assert_array_equal(found, expected)


def test_pairs_with_the_target_na_are_no_matrix(read):
    assert list(read("gene1\tgene2\nMYC\tNA\nMYC\tTP53\n").nodes) == ["MYC", "NA", "TP53"]


def test_gzip_and_r_headers(read):
    assert_is_example(read(gzip.compress(MATRIX.to_csv().encode()), "network.csv.gz"))
    assert_is_example(read(MATRIX.to_csv(index=False)))
    assert_is_example(read(MATRIX.rename(columns=str.lower).to_csv()))
    mangled = ["HLA.A", "X7SK", "NA.", "X1.Mar", "X007"]
    assert_is_example(read(MATRIX.set_axis(mangled, axis=1).to_csv(index_label=False)))


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("A B\nC D\n", {"A B", "C D"}),
        ("Gene1,Gene2\nA,B\n", {"A B"}),
        ("gene1,gene2\ngene1,gene3\n", {"gene1 gene2", "gene1 gene3"}),
        ("TF,ALB\nALB,HP\n", {"TF ALB", "ALB HP"}),
        ("gene1,gene2,source\nA,B,BioGRID\n", {"A B"}),
        ("id,Protein A,Protein B,weight\n1,A,B,0.5\n", {"A B"}),
        ("id,gene,partner,weight\n1,A,B,0.5\n", {"A B"}),
        ("gene1,symbol1,gene2,symbol2\nA,a,B,b\n", {"A B"}),
        ("#node1\tnode2\nA\tB\n", {"A B"}),
        ("first,second\n1,2\n2,3\n", {"1 2", "2 3"}),
        ("1 pp 2\n2 pp 3\n", {"1 2", "2 3"}),
        ("from,to,type\nA,B,binds\n", {"A B"}),
        ("tf,gene,weight\nA,10,1\nA,11,1\n", {"A 10", "A 11"}),
    ],
)
def test_the_first_line_is_told_from_an_edge(read, text, pairs):
    edges = read(text, directed=not text.startswith("1 pp")).edges()
    assert set(edges["source"] + " " + edges["target"]) == pairs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("interaction,name,selected,weight\n" + "pp,A (pp) B,false,1\n" * 3, "which columns"),
        ("source,target\n", "'a' is empty"),
        ("target,weight\nA,1\nB,0.5\nC,D\n", "a source and a target"),
        ("A\nB\n", "one column"),
        ("A,B,1\n\nB,C,high\n", "line 3: 'high' is not a plain number"),
        ("A,B,1\nB,C,\nC,D,1\n", "line 2: the weight is missing"),
        ("A,B,1\nB,C,1\nC\n", "line 3: an edge needs"),
        ("A,B,1\nB,C,1\nC,D,1,2\nD,E,1\n", "line 3: 4 fields"),
        ("A,B\nB,C,1\nC,D,1\n", "line 1"),
        (",x,y,w\n" + "".join(f"{i},7,{i}0,0.5\n" for i in range(1, 7)), "may be a list of edges"),
        ("A\tB\t1,234\nB\tC\t7\n", "line 1: '1,234' may be a decimal or a thousand"),
        ("A;B;0.5\nB;C;0,5\n", "line 2: '0,5' has a comma"),
        ('A,B,1\n"B,C,1\nC,D,1\n', "line 2: a quoted name"),
        ("source,target,pvalue\nA,B,0.1\n", "unclear whether the weights"),
        ("source,target,r,n\nA,B,0.1,4\n", "unclear whether the weights"),
        ("A,binds,B\nB,binds,C\n", "third field"),
        ("gene1,gene2\ngene3,gene4\n", "a header or an edge"),
        ("A,B,1\nB,A,2\n", "directed=True"),
        ("0,1,1,0\n1,0,1,0\n1,1,0,0\n0,0,0,0\n", "only numbers"),
        (",a,b\na,0,NA\nb,NA,0\n", "missing or infinite"),
        (",a,a\na,0,1\na,1,0\n", "duplicate names: 'a'"),
        (MATRIX.iloc[:4].to_csv(), "cut short"),
        (MATRIX.to_csv()[:-9], "line 6: 4 fields"),
        (MATRIX.rename(index={"1-Mar": "MARCH1"}).to_csv(), "different names"),
        ("A,B\nMüller,B\n".encode("cp1252"), "line 2: this is not UTF-8"),
    ],
)
def test_unclear_files_are_refused_with_the_cause(read, text, message):
    with pytest.raises(gw.InputError, match=message):
        read(text)


def test_sif(read):
    network = read("A pp B C\nB pd D\nB pp A\nE\n", "x.sif", directed=True)
    assert list(network.nodes) == list("ABCDE")
    assert set(network.to_networkx().edges) == set(map(tuple, ["AB", "BA", "AC", "CA", "BD"]))


def test_extended_sif_skips_annotations(read):
    text = (
        "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tINTERACTION_DATA_SOURCE\tPATHWAY_NAMES\n"
        "A\tcontrols-expression-of\tvitamin C\tKEGG\t\nA\tinteracts-with\tvitamin C\tHPRD\tp53\n\n"
        "PARTICIPANT\tPARTICIPANT_TYPE\tPARTICIPANT_NAME\nA\tProteinReference\tA_HUMAN\n"
    )
    assert read(text).edges().to_numpy().tolist() == [["A", "vitamin C", 1]]


def test_graphml_with_numbered_nodes(read):
    graph = nx.Graph([(10, 11, {"Weight": 0.5})])
    nx.set_node_attributes(graph, {10: "A", 11: "B"}, "name")
    network = read("\n".join(nx.generate_graphml(graph)), "x.graphml")
    assert network.edges().to_numpy().tolist() == [["A", "B", 0.5]]


def test_graphml_names_its_weights_as_a_table_may(read):
    graph = nx.Graph([("A", "B", {"SUID": 7, "combined_score": 0.5})])
    network = read("\n".join(nx.generate_graphml(graph)), "x.graphml")
    assert network.edges().to_numpy().tolist() == [["A", "B", 0.5]]


def test_weights_without_a_heading_are_no_targets(read):
    with pytest.raises(gw.InputError, match="line 1: the last column has no heading"):
        read("source,target,\nA,B,0.5\nB,C,0.2\n")


def test_a_list_that_seems_directed_is_reported(read):
    with pytest.warns(gw.GenewireWarning, match="1 of its 2 pairs in both directions"):
        read("A,B\nB,A\nB,C\n")


def test_reference_files_agree_with_pandas(reference_data):
    path = reference_data / "yeast_gi_costanzo2016.tsv.gz"
    expected = pd.read_csv(path, sep="\t")
    found = read_edges(path).astype({"source": str, "target": str})
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-12)
    path = reference_data / "pathwaycommons_sample.sif"
    expected = pd.read_csv(path, sep="\t", header=None)
    assert read_edges(path).iloc[:, :2].to_numpy().tolist() == expected[[0, 2]].to_numpy().tolist()
    path = reference_data / "panda_toy/expected_matlab.tsv.gz"
    found = gw.get.network(gw.read_networks({"a": path})).bipartite()
    np.testing.assert_allclose(found, pd.read_csv(path, sep="\t", index_col=0), rtol=1e-12)


PIECES = [*'\t,; \n\n\r"#.-', "0", "1", "1e999", "NA", "A", "B", "pp", "source", "target", "weight"]


@pytest.mark.filterwarnings("ignore::genewire.GenewireWarning")
@settings(max_examples=150)
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode))
def test_any_bytes_end_in_a_result_or_our_error(tmp_path_factory, content):
    folder = tmp_path_factory.mktemp("bytes")
    readers = {
        **dict.fromkeys(["csv", "sif", "graphml", "tsv.gz"], lambda p: gw.read_networks({"a": p})),
        **dict.fromkeys(["tsv", "h5ad"], gw.read_expression),
        "txt": lambda path: gw.read_expression(path, path),
        "gmt": gw.io.read_gmt,
    }
    for extension, reader in readers.items():
        path = folder / f"file.{extension}"
        path.write_bytes(content)
        try:
            outcome = reader(path)
        except gw.InputError as error:
            outcome = error
        assert outcome is not None
