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

/** The code for a reply that has records, but none of this type. For other types, that is an empty list. */
const LACKING = {
  A: 'ENODATA',
  AAAA: 'ENODATA',
  CNAME: 'ENODATA',
  NS: 'ENODATA',
  PTR: 'ENODATA',
  SOA: 'EBADRESP',
};

/** An address is good for no longer than the aliases that lead to it. */
function addressRecords(records, type) {
  const limit = ofType(records, 'CNAME').reduce((least, { ttl }) => Math.min(least, ttl), Infinity);
  return ofType(records, type).map((record) => ({ ...record, ttl: Math.min(record.ttl, limit) }));
}

function recordsOfType(records, type) {
  if (type === 'A' || type === 'AAAA') return addressRecords(records, type);
  if (type !== 'CNAME') return ofType(records, type);
  // The later links of a chain are the aliases of other names.
  const [first] = ofType(records, type);
  return first ? [{ value: first.value, type }] : [];
}

/** The records that a query of `type` gives, or else the code that it fails with. */
function select(records, type) {
  const isAlias = records.some((record) => record.type === 'CNAME');
  if (type === 'ANY') {
    const listed = ANY_ORDER.filter((each) => !isAlias || each !== 'A');
    return listed.flatMap((each) => recordsOfType(records, each));
  }
  const found = recordsOfType(records, type);
  const mayBeEmpty = isAlias && (type === 'A' || type === 'AAAA');
  return found.length > 0 || mayBeEmpty ? found : (LACKING[type] ?? found);
}

function describe([type, [method, syscall, shape]]) {
  return [type, { type, method, syscall, select: (records) => select(records, type), shape }];
}

/** By record type. */
export const queries = new Map(Object.entries(QUERIES).map(describe));

export const reverseQuery = { ...queries.get('PTR'), type: 'reverse', syscall: 'getHostByAddr' };
