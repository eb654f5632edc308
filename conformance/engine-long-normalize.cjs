// A long text is normalized in pieces, and no piece may start at a combining mark.
for (const unit of ['e\u0301', 'a\u0323\u0307\ud800', '\u1112\u1161\u11ab', '\u4e00\u0301\ufdfa']) {
  const forms = ['NFC', 'NFD', 'NFKC', 'NFKD'];
  console.log(
    forms.map(
      (form) => `.${unit.repeat(12_000)}`.normalize(form) === `.${unit.normalize(form).repeat(12_000)}`,
    ),
  );
}
