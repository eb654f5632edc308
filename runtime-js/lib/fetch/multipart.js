// Forms as `multipart/form-data` (RFC 7578), both ways.

import { requireBuiltin } from 'native:loader';
import { Blob, File } from '../buffer/blob.js';
import { Buffer } from '../buffer/buffer.js';
import { FormData } from './form-data.js';

const withCRLF = (text) => text.replace(/\r\n?|\n/g, '\r\n');
/** A name must not be able to end its quotes or its line. */
const quoted = (name) => `"${name.replace(/[\r\n"]/g, encodeURIComponent)}"`;
const unquoted = (name) => name.replace(/%(0[AD]|22)/gi, decodeURIComponent);

/** @returns {{ blob: Blob, type: string }} */
export function encodeForm(form) {
  const boundary = `----formdata-coil-${requireBuiltin('crypto').randomUUID()}`;
  const parts = [];
  for (const [name, value] of form) {
    const start = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCRLF(name))}`;
    if (typeof value === 'string') {
      parts.push(`${start}\r\n\r\n${withCRLF(value)}\r\n`);
    } else {
      const filename = value.name ? `; filename=${quoted(value.name)}` : '';
      const type = value.type || 'application/octet-stream';
      parts.push(`${start}${filename}\r\nContent-Type: ${type}\r\n\r\n`, value, '\r\n');
    }
  }
  parts.push(`--${boundary}--\r\n`);
  return { blob: new Blob(parts), type: `multipart/form-data; boundary=${boundary}` };
}

const malformed = (reason) =>
  new TypeError('Failed to parse body as FormData.', { cause: new TypeError(reason) });

/** The parameters after the first semicolon of a header's value, by their names in lower case. */
function parametersOf(value = '') {
  const matches = value.matchAll(/;\s*([\w*-]+)=(?:"([^"]*)"|([^;\s]*))/g);
  return new Map(Array.from(matches, ([, name, inQuotes, bare]) => [name.toLowerCase(), inQuotes ?? bare]));
}

function addPart(form, part) {
  const headEnd = part.indexOf('\r\n\r\n');
  if (headEnd < 0) throw malformed('expected CRLF');
  const lines = part.toString('utf8', 0, headEnd).split('\r\n');
  const header = (name) =>
    lines
      .find((line) => line.toLowerCase().startsWith(`${name}:`))
      ?.slice(name.length + 1)
      .trim();
  const disposition = parametersOf(header('content-disposition'));
  if (!disposition.has('name')) throw malformed('header name is null');

  const raw = part.subarray(headEnd + 4);
  const content =
    header('content-transfer-encoding') === 'base64' ? Buffer.from(raw.toString(), 'base64') : raw;
  const extended = disposition.get('filename*')?.replace(/^utf-8''/i, '');
  const filename = extended ? decodeURIComponent(extended) : disposition.get('filename');
  const name = unquoted(disposition.get('name'));
  if (filename === undefined) form.append(name, content.toString());
  else
    form.append(
      name,
      new File([content], unquoted(filename), { type: header('content-type') ?? 'text/plain' }),
    );
}

/** @param {Buffer} bytes */
export function decodeForm(bytes, contentType) {
  const boundary = parametersOf(contentType).get('boundary');
  if (!boundary) throw malformed('missing boundary in content-type header');
  const delimiter = `\r\n--${boundary}`;
  const form = new FormData();
  const first = bytes.indexOf(delimiter.slice(2), 0, 'latin1');
  if (first < 0) throw malformed('no boundary found in multipart body');
  for (let start = first + delimiter.length - 2; bytes.toString('latin1', start, start + 2) !== '--'; ) {
    const end = bytes.indexOf(delimiter, start, 'latin1');
    if (end < 0) throw malformed('expected boundary after body');
    addPart(form, bytes.subarray(start, end));
    start = end + delimiter.length;
  }
  return form;
}
