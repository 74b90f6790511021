"""Files as people save them give the same rows as a clean one, or an error with the cause."""

import csv
import datetime
import io

import pytest
from data_samples import write_workbook
from hypothesis import given
from hypothesis import strategies as st

from hermes.errors import ToolError
from hermes.tables import cells, layout
from hermes.tools.tables import sqlite
from hermes.tools.tables.load import load

ROWS = [["2026-01-05", "华北", 1234.5], ["2026-02-24", "华南", -15.0]]
CLEAN = "day,region,amount\n2026-01-05,华北,1234.5\n2026-02-24,华南,-15\n"
ALL = "SELECT day, region, amount FROM data"


@pytest.fixture
def ask(tmp_path):
    def ask(source, sql=ALL, **read_as):
        if isinstance(source, str | bytes):
            data = source.encode() if isinstance(source, str) else source
            (source := tmp_path / "a.csv").write_bytes(data)
        load(source, tmp_path / "copy", read_as)
        return sqlite.query(tmp_path / "copy", True, sql, 100)

    return ask


SAVED = {
    "clean": CLEAN,
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r"),
    "GBK": CLEAN.encode("gbk"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "German": "day;region;amount\n05.01.2026;华北;1.234,50 €\n24.02.2026;华南;-15,00 €\n",
    "French": "sep=;\nday;region;amount\n5/1/2026;华北;1\u202f234,5\n24/2/2026;华南;−15\n",
    "American": 'day,region,amount\n"Jan 5, 2026",华北,"$1,234.50"\n2/24/26,华南,($15.00)\n',
    "Chinese": "day,region,amount\n2026年1月5日,华北,0.12345万元\n2026/2/24,华南,－１５元\n",
    "titles": "Sales report,,\nExported:,today,\n,,\n" + CLEAN,
    "account lines": "Account,123,EUR\nPeriod,2026,Q1\n\n" + CLEAN,
    "totals": CLEAN + "Total,,1219.5\n\nSource: the ledger\n",
    "subtotals": CLEAN + "2026,小计,1219.5\nNorth Total,,1234.5\n",
    "repeated header": CLEAN.replace("2026-02", "day,region,amount\n2026-02"),
    "spaces and a last comma": CLEAN.replace(",", " , ").replace("\n", ",\n"),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_way_of_saving_gives_the_same_rows(ask, form):
    assert ask(SAVED[form]).rows == ROWS


def test_what_was_left_out_is_said(ask):
    assert "line 4: Total | 1219.5" in ask(SAVED["totals"]).notes[0]


def test_a_name_that_looks_like_a_total_can_be_kept(ask):
    text, sql = "firm,sales\nShell,1\nTotal,2\nColgate Total,4\n", "SELECT sum(sales) FROM data"
    assert ask(text, sql).rows == [[5]]
    assert ask(text, sql, firm="text").rows == [[7]]


@pytest.mark.parametrize(
    ("values", "cause", "form", "first"),
    [
        ("1.234 2.500", "can mean 1.234 or 1234", "1.234,5", 1234),
        ("01/02/2026 03/04/2026", "can mean 2026-02-01 or 2026-01-02", "mdy", "2026-01-02"),
        ("5 7 unknown", 'line 4: "unknown"', "1,234.5", 5),
        ("5 #DIV/0!", "#DIV/0!", "1,234.5", 5),
        ("1,200kg 3kg", "not a plain number", "text", "1,200kg"),
        ("$5 €7", "other currencies", "1,234.5", 5),
        ("5% 7", "among percentages", "1,234.5", 0.05),
        ("46027 46030", "the date 2026-01-05", "excel_date", "2026-01-05"),
    ],
)
def test_a_doubtful_column_is_not_computed_with_until_its_form_is_given(
    ask, values, cause, form, first
):
    text = "name;day\n" + "".join(f"a;{value}\n" for value in values.split())
    with pytest.raises(ToolError) as refused:
        ask(text, "SELECT max(day) FROM data")
    assert cause in str(refused.value)
    assert ask(text, "SELECT count(name) FROM data").rows == [[len(values.split())]]
    assert cause in ask(text, "SELECT * FROM data LIMIT 5").notes[-1]
    assert ask(text, "SELECT day FROM data", day=form).rows[0] == [first]


def test_decimal_commas_elsewhere_put_a_thousands_comma_in_doubt(ask):
    assert ask('a,b\n"1,234",1.5\n', "SELECT a FROM data").rows == [[1234]]
    with pytest.raises(ToolError, match="can mean"):
        ask('a,b\n"1,234","1,5"\n', "SELECT a FROM data")


def test_a_cell_of_several_lines_is_not_taken_for_the_gap_under_a_title():
    table = layout.Table(layout.csv_rows('k,n\n"a\nb",\nc,d\ne,5\n', ","))
    assert (table.names, len(list(table.rows()))) == (["k", "n"], 3)


def test_missing_values_are_not_zeros(ask):
    assert ask("k,v\na,2\nb,N/A\nc,\nd,-\ne,4\n", "SELECT avg(v) FROM data").rows == [[3]]


def test_codes_keep_their_digits_and_text_stays_as_written(ask):
    text = "zip,card,country,version\n00501,110101199003070011,NA,1.2.3\n10001,1,DE,1.10.2\n"
    assert ask(text, "SELECT * FROM data").rows[0] == ["00501", "110101199003070011", "NA", "1.2.3"]


def test_padded_months_compare_as_numbers(ask):
    assert ask("month\n09\n10\n", "SELECT * FROM data WHERE month > 9").rows == [[10]]


def test_whole_numbers_divide_exactly(ask):
    assert ask("v\n3\n4\n", "SELECT sum(v) / count(*) FROM data").rows == [[3.5]]


def test_one_column_of_decimal_commas_is_one_column(ask):
    assert ask("price\n1,5\n2,25\n", "SELECT sum(price) FROM data").rows == [[3.75]]


def test_a_header_of_two_rows_names_each_column(ask):
    text = "Region,Sales,,Cost,\n,Q1,Q2,Q1,Q2\nNorth,10,20,30,40\n"
    assert ask(text, 'SELECT Region, "Cost Q2" FROM data').rows == [["North", 40]]


def test_a_first_row_of_data_is_no_header_but_years_are(ask):
    assert ask("a,10\nb,30\n", "SELECT sum(c2) FROM data").rows == [[40]]
    assert ask("name,2025,2026\na,1,2\n", 'SELECT "2026" FROM data').rows == [[2]]


@pytest.mark.parametrize(
    ("text", "sql", "cause"),
    [
        ("k,v\na,1\nb,1,234\nc,2\n", "SELECT 1", "Line 3 has 3 cells"),
        ('k,v\n"a,1\nb,2\n', "SELECT 1", "Line 2 has a stray quotation mark"),
        ("<html><table>a,b", "SELECT 1", "is not a SQLite, CSV or Excel file"),
        ("", "SELECT 1", "holds no table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "SELECT 1", "is not a SQLite, CSV or Excel file"),
        ("k,price\na,1\n", 'SELECT avg("prise") FROM data', "no such column: prise"),
        ("k,v\na,5\nb,late\nc,lost\n", "SELECT avg(v) FROM data", "v holds text, such as 'late'"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(ask, text, sql, cause):
    with pytest.raises(ToolError, match=cause):
        ask(text, sql)


def test_a_workbook_with_a_title_merged_labels_and_a_total(ask, tmp_path):
    rows = [
        [None, "一季度销售"],
        [],
        [None, "region", "day", "amount"],
        [None, "华北", datetime.date(2026, 1, 5), 1.234],
        [None, None, datetime.date(2026, 2, 24), 2],
        [None, "合计", None, "=SUM(D4:D5)"],
    ]
    book = write_workbook(tmp_path / "a.xlsx", ["B1:D1", "B4:B5"], 销售=rows)
    found = ask(book, "SELECT * FROM 销售").rows
    assert found == [["华北", "2026-01-05", 1.234], ["华北", "2026-02-24", 2]]


@pytest.mark.parametrize("cell", ["#DIV/0!", "=B2*2", "1.500"])
def test_a_cell_with_no_sure_value_does_not_pass_for_one(ask, tmp_path, cell):
    book = write_workbook(tmp_path / "a.xlsx", s=[["k", "v"], ["a", 1], ["b", cell]])
    with pytest.raises(ToolError, match="v, line 3"):
        ask(book, "SELECT sum(v) FROM s")


@given(st.decimals(-(10**11), 10**11, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_numbers_survive_any_grouping(value, marks):
    text = f"{value:,}".translate(str.maketrans(",.", marks))
    assert cells.READERS[cells.reading_of("", [text], False).form](text) == float(value)


@given(st.lists(st.text("0123456789.,-/%$e 年:()²٣", max_size=12), max_size=4), st.booleans())
def test_a_column_is_read_whole_or_left_as_text(values, points):
    read = cells.READERS[cells.reading_of("date", values, points).form]
    assert all(read(value) is not None or value in cells.MISSING for value in values)


@given(st.lists(st.lists(st.text('ab,;"\n\r', min_size=1), min_size=2, max_size=2), max_size=5))
def test_quoted_cells_survive(rows):
    csv.writer(text := io.StringIO(newline="")).writerows(rows)
    assert [row for _, row in layout.csv_rows(text.getvalue(), ",")] == rows


MONTHS = "月份,sales\n1月,100\n2月,200\n10月,50\n"


@pytest.mark.parametrize(
    ("sql", "first"),
    [
        ("SELECT 月份, sales FROM data", ["1月", 100]),
        ('SELECT "月份", sum(sales) FROM data GROUP BY "月份" ORDER BY 2 DESC', ["2月", 200]),
        ("SELECT * FROM data WHERE sales < 60", ["10月", 50]),
        ("SELECT sales FROM data d WHERE d.月份 IN ('2月', '3月')", [200]),
        ("SELECT count(DISTINCT 月份) FROM data", [3]),
    ],
)
def test_labels_that_start_with_a_digit_can_be_shown_matched_and_grouped_by(ask, sql, first):
    assert ask(MONTHS, sql).rows[0] == first


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sales FROM data WHERE 月份 > 2",
        "SELECT 月份 * 2 FROM data",
        "SELECT max(1, 月份, 2) FROM data",
        "SELECT sales FROM data ORDER BY sales, 月份 LIMIT 1",
        "SELECT * FROM data ORDER BY 1 DESC LIMIT 1",
        "SELECT 月份 m FROM data ORDER BY m",
        "WITH t(a, b) AS (SELECT * FROM data) SELECT max(a) FROM t",
    ],
)
def test_such_labels_are_not_compared_or_computed_with(ask, sql):
    with pytest.raises(ToolError, match="not a plain number"):
        ask(MONTHS, sql)


def test_a_whole_number_used_as_text_has_no_decimal_point(ask):
    sql = "SELECT 'No. ' || id, length(phone), 'id || ' FROM data WHERE phone LIKE '%5678'"
    found = ask("id,phone\n7,13812345678\n8,13900000000\n", sql)
    assert found.rows == [["No. 7", 11, "id || "]] and found.columns[1] == "length(phone)"


@pytest.mark.parametrize("test", ["= '2026/1/5'", "LIKE '2026/1%'", ">= '2026-01-05T00:00'"])
def test_a_date_asked_for_as_the_file_writes_it_is_not_silently_missed(ask, test):
    with pytest.raises(ToolError, match="ISO form"):
        ask("day,v\n2026/1/5,1\n", f"SELECT count(*) FROM data WHERE day {test}")


def test_rows_that_only_look_like_remarks_are_data_unless_they_end_the_table(ask):
    text = "name,n\nGood,1\nAverage,2\nSource Inc,\n#python,\nPoor,3\nAverage,2\nNotes,\n"
    assert ask(text, "SELECT count(*), sum(n) FROM data").rows == [[5, 6]]


def test_versions_keep_their_last_zero(ask):
    assert ask("app,version\na,1.10\nb,1.2\n", "SELECT version FROM data").rows[0] == ["1.10"]


def test_the_usual_statistics_are_there(ask):
    assert ask("k,v\na,1\nb,\nc,3\nd,5\n", "SELECT median(v), stddev(v) FROM data").rows == [[3, 2]]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("month", ["2024.1", "2024.10"]),
        ("phone", ["+8613812345678", "+14155550100"]),
        ("client_ip", ["192.168.100.200", "172.161.100.201"]),
    ],
)
def test_digits_that_are_no_quantity_stay_as_written(ask, name, values):
    text = "".join(f"{cell},x\n" for cell in (name, *values)).replace("x", "kind", 1)
    assert ask(text, f"SELECT {name} FROM data").rows == [[value] for value in values]


def test_a_code_that_an_export_guards_from_excel_is_read_as_the_code(ask):
    assert ask('id,v\n="00123",5\n', "SELECT id FROM data").rows == [["00123"]]


def test_quotation_marks_between_tabs_may_be_plain_characters(ask):
    assert ask('a\tb\nx\t"Hi" he said\n', "SELECT b FROM data").rows == [['"Hi" he said']]
    assert ask('a\tb\nx\t"two\nlines"\n', "SELECT b FROM data").rows == [["two\nlines"]]


def test_the_word_true_is_not_silently_compared_with_1(ask):
    with pytest.raises(ToolError, match=r"lower\(COLUMN\) = 'true'"):
        ask("ok,v\nTRUE,1\n", "SELECT count(*) FROM data WHERE ok = true")
