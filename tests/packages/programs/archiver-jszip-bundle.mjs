// archiver writes a zip file, and JSZip reads it, changes it and writes it again.
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { ZipArchive } from 'archiver';
import JSZip from 'jszip';
import { scratchFolder } from '../support/index.cjs';

const folder = scratchFolder({ 'site/index.html': '<p>hi</p>'.repeat(500), 'site/résumé.txt': 'ünïcode' });
const archive = new ZipArchive({ zlib: { level: 9 } });
archive.directory(`${folder}/site`, 'public').append(Buffer.from([0, 1, 2]), { name: 'raw.bin', store: true });
await Promise.all([pipeline(archive, fs.createWriteStream(`${folder}/site.zip`)), archive.finalize()]);

const zip = await JSZip.loadAsync(fs.readFileSync(`${folder}/site.zip`), { checkCRC32: true });
zip.remove('raw.bin').file('added.txt', 'later');
const again = await JSZip.loadAsync(await zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' }));
for (const name of Object.keys(again.files).sort()) console.log(name, (await again.file(name)?.async('string'))?.length);
