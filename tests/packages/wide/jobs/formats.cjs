const { Readable } = require('node:stream');
const { buffer, called, digest } = require('../support.cjs');

const record = { name: 'Zoë', list: [1, 2.5, null], at: new Date(0), long: 'x'.repeat(80) };
const roundTrip = (encode, decode) => [digest(encode(record)), decode(encode(record))];

async function pdf({ PDFDocument }) {
  const document = await PDFDocument.create({ updateMetadata: false });
  document.addPage().drawText('Café');
  return document.save();
}

module.exports = {
  async pngjs({ PNG }) {
    const image = new PNG({ width: 90, height: 90 });
    image.data.forEach((_, i) => (image.data[i] = (i * i) % 251));
    const streamed = await buffer(image.pack().pipe(new (require('node:stream').PassThrough)()));
    return [image.data, PNG.sync.read(PNG.sync.write(image)).data, PNG.sync.read(streamed).data].map(digest);
  },
  async jimp({ Jimp }) {
    const png = await new Jimp({ width: 8, height: 8, color: 0x336699ff }).getBuffer('image/png');
    return digest(await (await Jimp.read(png)).resize({ w: 4 }).greyscale().getBuffer('image/jpeg'));
  },
  qrcode: async (qr) => [digest(await qr.toString('é', { type: 'svg' })), (await qr.toDataURL('é')).slice(0, 50)],
  async exceljs({ Workbook }) {
    const book = new Workbook();
    book.addWorksheet('a').addRow(['é', 1.5, new Date(0), { formula: 'B1*2' }]);
    return (await new Workbook().xlsx.load(await book.xlsx.writeBuffer())).getWorksheet('a').getRow(1).values;
  },
  xlsx({ utils, read, write }) {
    const book = utils.book_new();
    utils.book_append_sheet(book, utils.json_to_sheet([{ a: 'é', b: 1.5 }]), 's');
    return utils.sheet_to_csv(read(write(book, { type: 'buffer', compression: true })).Sheets.s);
  },
  'pdf-lib': async (library) => digest(await pdf(library)),
  async 'pdfjs-dist/legacy/build/pdf.mjs'({ getDocument }) {
    const document = await getDocument({ data: await pdf(require('pdf-lib')), verbosity: 0 }).promise;
    return (await (await document.getPage(1)).getTextContent()).items.map(({ str }) => str);
  },
  papaparse: ({ parse }) => new Promise((resolve) => parse(Readable.from(['a,b\r\n"x,', 'é",2\r\n']), { header: true, dynamicTyping: true, complete: ({ data }) => resolve(data) })),
  xml2js: async ({ parseStringPromise, Builder }) => new Builder().buildObject(await parseStringPromise('<a b="1"><c>é &amp;</c><c/></a>')),
  '@xmldom/xmldom': ({ DOMParser, XMLSerializer }) => new XMLSerializer().serializeToString(new DOMParser().parseFromString('<a xmlns:n="u"><n:b>é</n:b></a>', 'text/xml').documentElement.firstChild),
  protobufjs({ parse }) {
    const Type = parse('syntax = "proto3"; message M { string name = 1; repeated sint64 n = 2; }').root.lookupType('M');
    return Type.decode(Type.encode({ name: 'é', n: [-(2 ** 40)] }).finish());
  },
  msgpackr: ({ pack, unpack }) => roundTrip(pack, unpack),
  'cbor-x': ({ encode, decode }) => roundTrip(encode, decode),
  avsc({ Type }) {
    const type = Type.forValue({ name: 'a', list: [1.5] });
    return type.fromBuffer(type.toBuffer({ name: 'é', list: [2.5] }));
  },
  'iconv-lite-v0.4': async (iconv) => [iconv.encode('日本', 'shift_jis').toString('hex'), await called((done) => Readable.from([Buffer.from([0xcf, 0xf0])]).pipe(iconv.decodeStream('win1251')).collect(done))],
  moment: (moment) => [moment('2024-01-31 10:00').add(1, 'month').locale('fr').format('LLLL'), moment(new Date('March 3, 2020')).from('2020-05-01')],
  'moment-timezone': (moment) => [moment.tz('2024-03-10 02:30', 'America/New_York').format(), moment.tz.guess()],
  'intl-messageformat': ({ IntlMessageFormat }) => new IntlMessageFormat('{n, plural, one {# Tag} other {# Tage}} {p, number, ::currency/EUR} {d, date, long}', 'de').format({ n: 1200, p: 3.5, d: 0 }),
  'libphonenumber-js': ({ parsePhoneNumber }) => parsePhoneNumber('(202) 555-0142', 'US').formatInternational(),
  'decimal.js': (Decimal) => [new Decimal(2).sqrt(), new Decimal('0.1').plus(0.2).ln()],
  '@faker-js/faker/locale/en': ({ faker }) => (faker.seed(1), [faker.commerce.productName(), faker.string.uuid(), faker.date.past({ refDate: 0 })]),
  immutable: ({ fromJS, Set }) => [fromJS({ a: [1] }).updateIn(['a', 0], (n) => n + 1), Set(Array.from('the quick brown fox'))],
  immer: ({ enablePatches, produceWithPatches }) => (enablePatches(), produceWithPatches({ a: [1] }, (draft) => void draft.a.push(2))),
  async '@reduxjs/toolkit'({ configureStore, createAsyncThunk, createReducer }) {
    const load = createAsyncThunk('load', async (n) => n * 2);
    const store = configureStore({ reducer: createReducer([], (on) => on.addCase(load.fulfilled, (list, { payload }) => void list.push(payload))) });
    return store.dispatch(load(4)).then(store.getState);
  },
  mobx({ observable, autorun, runInAction }) {
    const [state, seen] = [observable({ list: [1] }), []];
    autorun(() => seen.push(state.list.join()));
    runInAction(() => state.list.push(2, 3));
    return seen;
  },
  xstate: ({ createActor, createMachine, toPromise }) => toPromise(createActor(createMachine({ initial: 'a', output: 'over', states: { a: { after: { 1: 'b' } }, b: { type: 'final' } } })).start()),
  yup: ({ object, string, number }) => object({ a: string().email(), b: number().min(2) }).validate({ a: 'x', b: '1' }, { abortEarly: false }).catch(({ errors }) => errors),
  'zod-v3': ({ z }) => z.object({ a: z.string().emoji(), b: z.coerce.date() }).safeParse({ a: 'x', b: '2020-01-01' }).error.issues,
  'ajv-v6'(Ajv) {
    const validate = new Ajv({ allErrors: true }).compile({ properties: { a: { format: 'uri' } }, required: ['b'] });
    return [validate({ a: ':' }), validate.errors.map(({ message }) => message)];
  },
  'reflect-metadata'() {
    class Base {}
    Reflect.defineMetadata('role', 'admin', Base.prototype, 'run');
    return Reflect.getMetadata('role', new (class extends Base {})(), 'run');
  },
  async 'class-validator'({ IsEmail, validate }) {
    class User { email = 'x'; }
    IsEmail()(User.prototype, 'email');
    return (await validate(new User())).map(({ constraints }) => constraints);
  },
};
