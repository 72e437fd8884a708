//! XLSX and ODS, whose cells have types.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, XlsxError};
use satim_billing::sheet::{Cause, Sheet, Unreadable};
use satim_billing::typed::amount::Unclear;

use super::{bills, faults, ods, ods_cell, ods_of, ods_row, rows_of};

#[test]
fn an_excel_workbook_gives_its_values_and_the_zeros_that_it_shows() -> Result<(), XlsxError> {
    let format = |code: &str| Format::new().set_num_format(code);
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("Notes")?
        .write(0, 0, "À relire")?;
    let hidden = workbook.add_worksheet().set_hidden(true);
    hidden.write_row_matrix(0, 0, [["Réf", "Montant"], ["old", "100"]])?;
    let tab = workbook.add_worksheet().set_name("Mars ")?;
    tab.merge_range(0, 1, 0, 3, "Frais de mars", &Format::new())?;
    tab.write_row(2, 1, ["Réf.", "Montant", "Échéance"])?;
    tab.write_with_format(3, 1, 12, &format("0000"))?;
    tab.write_with_format(3, 2, 1500.1 + 0.2, &format("#,##0 \"DA\""))?;
    tab.write_with_format(
        3,
        3,
        ExcelDateTime::from_ymd(2030, 2, 3)?,
        &format("mm/dd/yy"),
    )?;
    tab.write_with_format(5, 1, 13, &format("\"F-\"000"))?;
    tab.write(5, 2, Formula::new("=2*450").set_result("900"))?;
    tab.write(5, 3, "04/02/2030")?;
    tab.write(6, 1, 20_300_001)?.write(6, 2, "1 000 DA")?;
    tab.write(7, 2, Formula::new("=SUM(C4:C7)").set_result("3400.3"))?;
    let file = workbook.save_to_buffer()?;

    let wanted = [
        "4|0012|1500.30|2030-02-03|",
        "6|F-013|900.00|2030-02-04|",
        "7|20300001|1000.00||",
    ];
    assert_eq!(bills(&file), wanted);
    assert_eq!(Sheet::read(&file, None).unwrap().tabs(), ["Notes", "Mars "]);
    for (asked, read) in [("Notes", "Notes"), ("Mars", "Mars ")] {
        assert_eq!(Sheet::read(&file, Some(asked)).unwrap().tab(), Some(read));
    }
    let hidden = Sheet::read(&file, Some("Sheet2")).unwrap_err();
    assert_eq!(
        hidden,
        Unreadable::NoSuchTab {
            tab: "Sheet2".into()
        }
    );
    Ok(())
}

#[test]
fn a_cell_that_excel_has_changed_or_could_not_compute_is_refused() -> Result<(), XlsxError> {
    let (day, date) = (
        ExcelDateTime::from_ymd(2030, 3, 1)?,
        Format::new().set_num_format("d-mmm"),
    );
    let mut workbook = Workbook::new();
    let tab = workbook.add_worksheet();
    tab.write_row(0, 0, ["Reference", "Amount"])?;
    tab.write(1, 0, "A")?
        .write(1, 1, Formula::new("=1/0").set_result("#DIV/0!"))?;
    tab.write(2, 0, "B")?.write(2, 1, 1000.0 / 3.0)?;
    tab.write(3, 0, 1.234_567_890_123_45e17)?.write(3, 1, 100)?;
    tab.write_with_format(4, 0, &day, &date)?.write(4, 1, 100)?;
    tab.write(5, 0, "C")?.write_with_format(5, 1, &day, &date)?;
    let causes = [
        Cause::ErrorCell,
        Cause::Amount(Unclear::TooManyDecimals),
        Cause::ReferenceIsRounded,
        Cause::ReferenceIsDate,
        Cause::Amount(Unclear::Unreadable),
    ];
    assert_eq!(
        faults(workbook.save_to_buffer()?),
        Vec::from_iter((2..).zip(causes))
    );
    Ok(())
}

#[test]
fn a_libreoffice_workbook_gives_its_values_and_not_its_comments() {
    let header = ods_row(&["Référence", "Nom", "Montant", "Échéance"]);
    let rows = r#"
      <table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>
      <table:table-row>
        <table:table-cell office:value-type="float" office:value="12"><text:p>0012</text:p></table:table-cell>
        <table:table-cell office:value-type="string"><office:annotation><text:p>Rappeler</text:p></office:annotation>
          <text:p>Ali<text:s text:c="2"/>&amp; <text:span>fr&#232;res</text:span><!-- <a> --></text:p></table:table-cell>
        <table:table-cell table:formula="of:=2*[.Z1]" office:value-type="currency" office:value="18500.5"><text:p>18 501 DA</text:p></table:table-cell>
        <table:table-cell office:value-type="date" office:date-value="2030-02-03"><text:p>02/03/30</text:p></table:table-cell>
        <table:table-cell table:number-columns-repeated="16380"/>
      </table:table-row>
      <table:table-row>
        <table:table-cell table:number-columns-spanned="2"><text:p>B</text:p></table:table-cell>
        <table:covered-table-cell><text:p>Covered</text:p></table:covered-table-cell>
        <table:table-cell office:value-type="float" office:value="900"/>
      </table:table-row>
      <table:table-row table:number-rows-repeated="1048570"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    let old = ods_row(&["old", "", "100"]);
    let file = ods_of(&format!(
        r#"<table:table table:name="Old" table:style-name="hidden">{header}{old}</table:table>
           <table:table table:name="Empty"/>
           <table:table table:name="R&amp;D"><table:table-header-rows>{header}</table:table-header-rows>{rows}</table:table>"#
    ));
    assert_eq!(
        bills(&file),
        ["4|0012|18500.50|2030-02-03|Ali & frères", "5|B|900.00||"]
    );
    let chosen = Sheet::read(&file, Some("R&D")).unwrap();
    assert_eq!(chosen.tabs(), ["Empty", "R&D"]);
    assert_eq!(rows_of(&chosen).0.len(), 2);

    let error = r#"<table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error"><text:p>Err:502</text:p></table:table-cell>"#;
    let row = format!(
        "<table:table-row>{}{}{error}</table:table-row>",
        ods_cell("A"),
        ods_cell("")
    );
    assert_eq!(faults(ods(&(header + &row))), [(2, Cause::ErrorCell)]);
}
