//! Tests of the readers of event tables and XES logs.

use crate::tests::samples::assert_diagnostic;
use crate::tests::samples::assert_read_error;
use crate::tests::samples::read_rows;
use crate::tests::samples::try_read;

pub const XES: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<log xmlns="http://www.xes-standard.org/">
  <global scope="event"><string key="concept:name" value="__INVALID__"/></global>
  <trace>
    <event>
      <string key="concept:name" value="Pay &amp; go"><string key="concept:name" value="nested"/></string>
      <string key="lifecycle:transition" value="start"/><string key="org:resource" value="r1"/>
      <date key="time:timestamp" value="2024-01-02T10:00:00+01:00"/>
    </event>
    <event>
      <string key="lifecycle:transition" value="COMPLETE"/><string key="concept:name" value="Ship"/>
      <string key="org:resource" value="r2"/><date key="time:timestamp" value="2024-01-01T10:00:00Z"/>
    </event>
    <string key="concept:name" value="NA"/>
  </trace>
  <trace/>
</log>"#;

#[test]
fn events_are_grouped_by_case_and_ordered_stably_by_time() {
    assert_eq!(read_rows("id,symb\n1,GET /a:80\n1,\"x,y\"", ""), "GET /a:80|x,y");
    assert_eq!(read_rows("id,symb,time\n1,b,10\n2,x,5\n1,a,9", ""), "a|b / x");
    assert_eq!(read_rows("id,symb,time\n1,b,1\n1,c,2\n1,a,1", ""), "b|a|c");
    assert_eq!(read_rows("id,symb,time\n1,b,10\n1,a,9", r#""time_column": "none""#), "b|a");
    assert_eq!(read_rows("time,event\n2,b\n1,a", ""), "a|b");
    assert_eq!(read_rows("Case,Activity,Date,Time\n1,b,2024-01-02,09:00\n1,a,2024-01-01,10:00", ""), "a|b");
    assert_eq!(
        read_rows(
            "{\"case\": 1, \"activity\": \"b\", \"time\": 2}\n{\"time\": 1, \"case\": 1, \"activity\": \"a\"}",
            ""
        ),
        "a|b"
    );
    assert_diagnostic("id,type,symb\n1,0,a\n1,0,b\n2,1,a", "2 labels are pooled");
    let pm4py = ",concept:name,time:timestamp,case:concept:name\n0,b,2,NA\n1,a,1,01\n2,c,1,1\n3,a,1,NA";
    let (sample, report) = try_read(pm4py, "").unwrap();
    assert_eq!(sample.id_column().unwrap().values, ["NA", "01", "1"]);
    assert_eq!(
        report.to_string(),
        "3 strings over 3 symbols, grouped by case:concept:name, named by concept:name, ordered by time:timestamp"
    );
}

#[test]
fn orders_timestamps_in_every_supported_format() {
    for (earlier, later) in [
        ("9", "10"),
        ("-2.5", "1e3"),
        ("1,5", "10,25"),
        ("999.5", "1,000.25"),
        ("1700000000.000000001", "1700000000.000000002"),
        ("20240131T0930", "20240201T0800"),
        ("9:59", "10:00:00.5"),
        ("2024-01-02T10:00:00+02:00", "2024-01-02T09:00:00Z"),
        ("2024-01-02 09:00:00,09 UTC", "2024-01-02 04:00:00,1 -0500"),
        ("2014/9/30 11:15:41.000", "2014/10/22 11:15:41.000"),
        ("31/01/2024 10:00", "01/02/2024 09:00"),
        ("2/13/24 12:30 AM", "2/13/24 1:00 am"),
        ("12/31/2023 11:00 PM", "1/2/2024 12:00 PM"),
        ("2024-10-27 02:30 CEST", "2024-10-27 02:10 CET"),
        ("31.01.2024", "01.02.2024"),
        ("Jan 5th, 2024", "2 February 2024"),
        ("05-Dec-23", "04-Jan-24"),
        ("10/Oct/2000:13:55:36 -0700", "10/Nov/2000:01:00:00 +0000"),
        ("Sun Dec 31 10:00:00 2023", "Mon Jan  1 09:00:00 2024"),
    ] {
        assert_eq!(read_rows(&format!("id;symb;time\n1;b;{later}\n1;a;{earlier}"), ""), "a|b", "{earlier}");
    }
}

#[test]
fn rejects_ambiguous_dates_only_if_event_order_differs() {
    let log = "id,symb,time\n1,a,01/02/2024\n1,b,02/01/2024";
    assert_read_error(log, "", "“01/02/2024” is ambiguous");
    assert_eq!(read_rows(log, r#""date_order": "day-first""#), "b|a");
    assert_eq!(read_rows(log, r#""date_order": "month-first""#), "a|b");
    assert_eq!(read_rows("id,symb,time\n1,b,01/03/2024\n1,a,01/02/2024", ""), "a|b");
}

#[test]
fn rejects_invalid_or_ambiguous_event_tables() {
    assert_read_error(
        "id,symb,time\n1,a,1\n1,b,soon",
        "",
        "line 3: invalid timestamp “soon” in column “time”",
    );
    assert_read_error(
        "id,symb,time\n1,a,1\n1,b,2024-01-01",
        "",
        "line 3: timestamp “2024-01-01” in column “time” has a different type",
    );
    assert_read_error("id,symb,time\n1,a,2024-02-30", "", "line 2");
    assert_read_error("id,symb\n1,a\n,b", "", "line 3: the cell in column “id” is empty");
    assert_read_error("ward,activity\np,a\np,b", "", "choose the case column");
    assert_read_error("1,a,2024-01-01\n1,b,2024-01-02", "", "without a header");
    assert_read_error(
        "id,symb\n1,a",
        r#""time_column": "when""#,
        "no column “when”; the columns are “id”, “symb”",
    );
}

#[test]
fn columns_can_be_chosen_and_combined() {
    let log = "who,verb,path,ms,label\np,GET,/a,2,ok\nq,PUT,/a,1,bad\np,GET,/b,1,ok";
    let options = r#""case_column": "who", "activity_columns": ["verb", "path"], "time_column": "ms""#;
    assert_eq!(read_rows(log, options), "GET+/b|GET+/a / PUT+/a");
    assert_eq!(read_rows(log, &format!(r#"{options}, "keep_label": "bad""#)), "PUT+/a");
}

#[test]
fn xes_traces_keep_their_order_ids_and_lifecycles() {
    assert_eq!(read_rows(XES, ""), "Pay & go|Ship / ");
    assert_eq!(try_read(XES, "").unwrap().0.id_column().unwrap().values, ["NA", "2"]);
    assert_eq!(read_rows(XES, r#""lifecycle": "join""#), "Pay & go+start|Ship+COMPLETE / ");
    assert_eq!(read_rows(XES, r#""lifecycle": "complete""#), "Ship / ");
    assert_eq!(
        read_rows(XES, r#""activity_columns": ["org:resource"], "time_column": "time:timestamp""#),
        "r2|r1 / "
    );
    assert_diagnostic(XES, "other than “complete”");
    assert_diagnostic(XES, "not in chronological order");
    assert_read_error(XES.replace("</log>", ""), "", "truncated");
    assert_read_error(
        XES.replace("value=\"Ship\"", ""),
        "",
        "line 13: the event has no attribute “concept:name”",
    );
}
