//! A CSV file, as a platform exports it or a spreadsheet saves it again.

use std::fmt::Display;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::util::text::{self, InputError};

const MAX_BYTES: u64 = 64 << 20;
/// How many rows of titles and notes may stand above the header.
const MAX_PREAMBLE: usize = 20;
pub const OPEN_QUOTE: &str = "a quote opens here and is not closed where its cell ends; close it, \
    and write a quote inside a cell twice";
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub struct Row {
    /// Its line in the file, from 1.
    pub line: usize,
    pub cells: Vec<String>,
    /// The line on which a quote opens, and then takes in other cells because it is not closed.
    open_quote: Option<usize>,
}

impl Row {
    /// A cell, without the space round it.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn find(&self, heading: &str) -> Option<usize> {
        let plain = |text: &str| text.trim().nfkc().collect::<String>().to_ascii_lowercase();
        self.cells.iter().position(|cell| plain(cell) == plain(heading))
    }
}

/// The table in a file: no `sep=` line, no title, and no empty rows or columns round it.
#[derive(Clone, Debug)]
pub struct Sheet {
    file: String,
    delimiter: u8,
    has_byte_order_mark: bool,
    /// The header first. All are of one length.
    pub rows: Vec<Row>,
}

impl Sheet {
    /// Reads the table that starts at the first row that `is_table` accepts, which it is given with
    /// all those after it. If there is none, the error is `otherwise`.
    pub fn load(
        path: &Path,
        is_table: impl Fn(&[Row]) -> bool,
        otherwise: &str,
    ) -> Result<Self, InputError> {
        let (file, text) = (path.display().to_string(), text::read(path, MAX_BYTES)?);
        if text.starts_with("PK\x03\x04") {
            return Err(InputError::of(file, "is a workbook; save it as CSV"));
        }
        let mut head = [0; 3];
        let _ = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut head));
        let has_byte_order_mark = encoding_rs::Encoding::for_bom(&head).is_some();
        for delimiter in [b',', b';', b'\t', b'|'] {
            let mut rows = split(&text, delimiter);
            let starts = 0..rows.len().min(MAX_PREAMBLE);
            if let Some(start) = starts.into_iter().find(|&start| is_table(&rows[start..])) {
                let mut sheet =
                    Self { file, delimiter, has_byte_order_mark, rows: rows.split_off(start) };
                sheet.square()?;
                return Ok(sheet);
            }
        }
        Err(InputError::at(file, 1, otherwise))
    }

    /// Makes every row as long as the header. A longer one has had its cells shifted.
    fn square(&mut self) -> Result<(), InputError> {
        let used = |row: &Row| row.cells.iter().rposition(|it| !it.trim().is_empty());
        if let Some(line) = self.rows.iter().find_map(|row| row.open_quote) {
            return Err(InputError::at(&self.file, line, OPEN_QUOTE));
        }
        // A spreadsheet pads the header over a column that has no heading.
        let widest = self.rows.iter().filter_map(used).max().map_or(0, |last| last + 1);
        let width = widest.min(self.header().cells.len());
        if let Some(row) = self.rows.iter().position(|row| used(row) >= Some(width)) {
            let cause = "this row has more cells than the header; put quotes round a cell that \
                         has the separator in it";
            return Err(self.error(row, cause));
        }
        self.rows.iter_mut().for_each(|row| row.cells.resize(width, String::new()));
        Ok(())
    }

    pub fn header(&self) -> &Row {
        &self.rows[0]
    }

    /// The rows under the header, with their indices.
    pub fn body(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.rows.iter().enumerate().skip(1)
    }

    /// An error at the row with this index.
    pub fn error(&self, row: usize, cause: impl Display) -> InputError {
        InputError::at(&self.file, self.rows[row].line, cause)
    }

    /// The lines inside a row's cells that could be rows themselves, each cut into cells.
    pub fn rows_within(&self, row: &Row) -> Vec<Vec<String>> {
        let cut =
            |line: &str| Vec::from_iter(line.split(char::from(self.delimiter)).map(String::from));
        let within = |(column, cell): (usize, &String)| {
            Vec::from_iter(text::lines(cell).skip(1).map(cut).filter(|it| it.len() > column.max(1)))
        };
        row.cells.iter().enumerate().flat_map(within).collect()
    }

    /// The number in a cell, if it can be only one in `range`.
    pub fn number(&self, cell: &str, range: &RangeInclusive<f64>) -> Option<f64> {
        match ['.', ','].map(|point| number_with(point, cell).filter(|it| range.contains(it))) {
            [Some(one), Some(other)] if one != other => {
                let (small, large) =
                    if one.abs() < other.abs() { (one, other) } else { (other, one) };
                // Semicolons go with decimal commas. Nobody marks out of 1.500, but 100,000 may
                // well be a hundred.
                let is_decimal = cell.contains('.') && self.delimiter != b';';
                if is_decimal { Some(small) } else { (small.abs() < 10.0).then_some(large) }
            }
            [one, other] => one.or(other),
        }
    }

    /// Drops every column that is not `wanted`.
    pub fn keep_columns(&mut self, wanted: &[usize]) {
        for row in &mut self.rows {
            row.cells = wanted.iter().map(|&at| std::mem::take(&mut row.cells[at])).collect();
        }
    }

    /// Picks the column for the marks, among those in whose heading `title` finds a title. If there
    /// are several, `wanted` must be the whole heading or its start.
    pub fn choose_column(
        &self,
        title: fn(&str) -> Option<&str>,
        wanted: Option<&str>,
    ) -> Result<usize, InputError> {
        let heading = |column: usize| self.header().get(column);
        let columns = 0..self.header().cells.len();
        let choices: Vec<usize> = columns.filter(|&at| title(heading(at)).is_some()).collect();
        let by = |fits: &dyn Fn(&str, &str) -> bool| -> Vec<usize> {
            let fits = |&at: &usize| wanted.is_none_or(|wanted| fits(heading(at), wanted));
            choices.iter().copied().filter(fits).collect()
        };
        let exact = by(&|heading, wanted| {
            [Some(heading), title(heading)]
                .iter()
                .flatten()
                .any(|it| it.eq_ignore_ascii_case(wanted))
        });
        let begun =
            by(&|heading, wanted| heading.to_lowercase().starts_with(&wanted.to_lowercase()));
        match (&exact[..], &begun[..]) {
            (&[column], _) | ([], &[column]) => Ok(column),
            _ if choices.is_empty() => Err(self.error(0, "no column here can take the marks")),
            _ => {
                let choices = text::quoted(choices.iter().map(|&at| heading(at)));
                Err(self.error(0, format!("name one column with --column, out of {choices}")))
            }
        }
    }

    /// The table in UTF-8, with the file's separator, and with a byte-order mark if it had one.
    pub fn to_csv(&self) -> Vec<u8> {
        to_csv(self.rows.iter().map(|row| &row.cells), self.delimiter, self.has_byte_order_mark)
    }
}

/// The rows that have anything in them, without the empty columns at their left.
fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let text = &format!("{text}\n");
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(delimiter);
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    // Text in memory, of any shape, is read without error.
    let (mut reader, mut record) = (reader.from_reader(text.as_bytes()), csv::StringRecord::new());
    while reader.read_record(&mut record).unwrap_or(false) {
        // The reader's own count is thrown by the empty lines that it skips.
        let after_last = record.position().map_or(0, |at| at.byte() as usize);
        let start = text.len() - text[after_last..].trim_start_matches(['\r', '\n']).len();
        line += text::lines(&text[counted..start]).count();
        counted = start;
        // The reader forgives any use of quotes, so each cell that needs them is looked for as it
        // should have been written.
        let typed = &text[start..reader.position().byte() as usize];
        let is_torn = |cell: &str| {
            cell.contains([char::from(delimiter), '\n', '\r'])
                && !typed.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        let open_quote = record.iter().position(is_torn).map(|at| {
            line + record.iter().take(at).map(|cell| cell.matches('\n').count()).sum::<usize>()
        });
        if record.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push(Row { line, cells: record.iter().map(str::to_owned).collect(), open_quote });
        }
    }
    let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
    let margin = rows.iter().map(indent).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    rows
}

/// The number that a cell is if `point` is its decimal sign. Its thousands may be set apart.
pub fn number_with(point: char, cell: &str) -> Option<f64> {
    let cell = cell.trim().replace('\u{2212}', "-");
    let (whole, fraction) = cell.split_at(cell.find(point).unwrap_or(cell.len()));
    let groups = Vec::from_iter(whole.split(|c: char| c.is_whitespace() || ".,'’".contains(c)));
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let number = (groups.concat() + &fraction.replacen(point, ".", 1)).parse().ok();
    number.filter(|number: &f64| number.is_finite() && (groups.len() == 1 || is_grouped))
}

pub fn is_number(cell: &str) -> bool {
    ['.', ','].into_iter().any(|point| number_with(point, cell).is_some())
}

/// The digits of an id that a spreadsheet may have made `101.0`, `101,00` or `="101"`.
pub fn whole_number(cell: &str) -> Option<String> {
    let cell = cell.trim().trim_matches(['=', '"', '\'']);
    let digits = match cell.split_once(['.', ',']) {
        Some((digits, "0" | "00")) => digits,
        _ => cell,
    };
    (!digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit())).then(|| digits.to_owned())
}

/// An id in the form that is compared, whatever a spreadsheet has done to a number.
pub fn id_key(id: &str) -> String {
    match whole_number(id) {
        Some(number) => format!("0{}", number.trim_start_matches('0')),
        None => id.trim().nfc().collect::<String>().to_lowercase(),
    }
}

/// `text` as a cell that no spreadsheet takes for a formula.
pub fn cell(text: &str) -> String {
    let text = text::printable(text);
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if formula { "'" } else { "" })
}

pub fn to_csv(
    rows: impl IntoIterator<Item = impl AsRef<[String]>>,
    delimiter: u8,
    byte_order_mark: bool,
) -> Vec<u8> {
    let start = Vec::from(if byte_order_mark { BYTE_ORDER_MARK } else { "" });
    let mut csv = csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(start);
    // Rows of any shape are written to memory without error.
    rows.into_iter().for_each(|row| drop(csv.write_record(row.as_ref())));
    csv.into_inner().unwrap_or_default()
}
