// What each `resolve*` method asks for, and the shape in which it gives the records.
// The binding gives every record as `resolveAny` shows it.

const ofType = (records, type) => records.filter((record) => record.type === type);

const addresses = (records, options) =>
  records.map(({ address, ttl }) => (options?.ttl ? { address, ttl } : address));
const values = (records) => records.map(({ value }) => value);
const untyped = (records) => records.map(({ type, ...fields }) => fields);
const blankType = (records) => records.map((record) => ({ ...record, type: undefined }));
const whole = (records) => records;

const QUERIES = {
  A: ['resolve4', 'queryA', addresses],
  AAAA: ['resolve6', 'queryAaaa', addresses],
  ANY: ['resolveAny', 'queryAny', whole],
  CAA: ['resolveCaa', 'queryCaa', whole],
  CNAME: ['resolveCname', 'queryCname', values],
  MX: ['resolveMx', 'queryMx', whole],
  NAPTR: ['resolveNaptr', 'queryNaptr', blankType],
  NS: ['resolveNs', 'queryNs', values],
  PTR: ['resolvePtr', 'queryPtr', values],
  SOA: ['resolveSoa', 'querySoa', (records) => blankType(records)[0]],
  SRV: ['resolveSrv', 'querySrv', whole],
  TLSA: ['resolveTlsa', 'queryTlsa', untyped],
  TXT: ['resolveTxt', 'queryTxt', (records) => records.map(({ entries }) => entries)],
};

/** The order in which `resolveAny` lists the types. */
const ANY_ORDER = ['A', 'CNAME', 'AAAA', 'MX', 'NS', 'TXT', 'SRV', 'NAPTR', 'PTR', 'SOA', 'TLSA', 'CAA'];

function describe([type, [method, syscall, shape]]) {
  const select = (records) =>
    (type === 'ANY' ? ANY_ORDER : [type]).flatMap((wanted) => ofType(records, wanted));
  return [type, { type, method, syscall, select, shape }];
}

/** By record type. */
export const queries = new Map(Object.entries(QUERIES).map(describe));

export const reverseQuery = { ...queries.get('PTR'), type: 'reverse', syscall: 'getHostByAddr' };
