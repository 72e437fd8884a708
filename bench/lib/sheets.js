// A school's list of fees, as Excel would save it.
import { crc32, deflateRawSync } from "node:zlib";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";

/** Every row has a customer of its own, which is the most work for the database. */
export function feesSheet(count) {
  const row = (_, index) => {
    const number = String(index + 1).padStart(6, "0");
    return [`T1-${number}`, `Famille numéro ${number}`, `parent${number}@example.dz`, `0550${number}`, 5000 + (index % 90) * 100, "15/01/2030", "Frais du premier trimestre"];
  };
  return [["Référence", "Nom", "E-mail", "Téléphone", "Montant", "Échéance", "Description"], ...Array.from({ length: count }, row)];
}

export const csvOf = (rows) => Buffer.from(rows.map((cells) => `${cells.join(";")}\r\n`).join(""), "latin1");

/** No cell of `rows` may need escaping. */
export function xlsxOf(rows) {
  const strings = new Map();
  const shared = (text) => strings.get(text) ?? strings.set(text, strings.size).get(text);
  const cell = (value, name) => (typeof value === "number" ? `<c r="${name}"><v>${value}</v></c>` : `<c r="${name}" t="s"><v>${shared(value)}</v></c>`);
  const line = (cells, index) => `<row r="${index + 1}">${cells.map((value, column) => cell(value, `${"ABCDEFG"[column]}${index + 1}`)).join("")}</row>`;
  const relationship = (type, target) =>
    `<Relationships xmlns="${PACKAGE}/relationships"><Relationship Id="rId1" Type="${RELATIONSHIPS}/${type}" Target="${target}"/></Relationships>`;
  return zip({
    "[Content_Types].xml": `<Types xmlns="${PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>`,
    "_rels/.rels": relationship("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": relationship("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><sheets><sheet name="Frais" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/worksheets/sheet1.xml": `<worksheet xmlns="${MAIN}"><sheetData>${rows.map(line).join("")}</sheetData></worksheet>`,
    "xl/sharedStrings.xml": `<sst xmlns="${MAIN}">${[...strings.keys()].map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
  });
}

/** As LibreOffice writes it. No cell of `rows` may need escaping. */
export function odsOf(rows) {
  const type = (value) =>
    typeof value === "number"
      ? `office:value-type="float" office:value="${value}" calcext:value-type="float"`
      : `office:value-type="string" calcext:value-type="string"`;
  const cell = (value) => `<table:table-cell ${type(value)}><text:p>${value}</text:p></table:table-cell>`;
  const line = (cells) => `<table:table-row table:style-name="ro1">${cells.map(cell).join("")}</table:table-row>`;
  const table = `<table:table table:name="Frais">${rows.map(line).join("")}</table:table>`;
  return zip({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "content.xml": `<office:document-content><office:body><office:spreadsheet>${table}</office:spreadsheet></office:body></office:document-content>`,
  });
}

/** Each field is its number of bytes, and its value. */
function fields(...list) {
  const encode = ([size, value]) => {
    const bytes = Buffer.alloc(size);
    bytes.writeUIntLE(value, 0, size);
    return bytes;
  };
  return Buffer.concat(list.map(encode));
}

function zip(files) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(plain);
    const facts = fields([2, 20], [2, 0], [2, 8], [4, 0x210000], [4, crc32(plain)], [4, packed.length], [4, plain.length], [2, name.length], [2, 0]);
    entries.push(Buffer.concat([fields([4, 0x04034b50]), facts, name, packed]));
    directory.push(fields([4, 0x02014b50], [2, 20]), facts, fields([6, 0], [4, 0], [4, offset]), name);
    offset += entries.at(-1).length;
  }
  const index = Buffer.concat(directory);
  const end = fields([4, 0x06054b50], [4, 0], [2, entries.length], [2, entries.length], [4, index.length], [4, offset], [2, 0]);
  return Buffer.concat([...entries, index, end]);
}
