// What a user would write by hand to turn row objects into columns, for each count of predictors.
// The fields are spelled out because a named field is the quickest thing that V8 can read.

const columnsFor = (rows, count) =>
  Array.from({ length: count + 1 }, () => new Float64Array(rows.length));

export const COPY_LOOPS = {
  3(rows) {
    const columns = columnsFor(rows, 3);
    const [y, x1, x2, x3] = columns;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      y[i] = row.y;
      x1[i] = row.x1;
      x2[i] = row.x2;
      x3[i] = row.x3;
    }
    return columns;
  },
  6(rows) {
    const columns = columnsFor(rows, 6);
    const [y, x1, x2, x3, x4, x5, x6] = columns;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      y[i] = row.y;
      x1[i] = row.x1;
      x2[i] = row.x2;
      x3[i] = row.x3;
      x4[i] = row.x4;
      x5[i] = row.x5;
      x6[i] = row.x6;
    }
    return columns;
  },
  13(rows) {
    const columns = columnsFor(rows, 13);
    const [y, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13] = columns;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      y[i] = row.y;
      x1[i] = row.x1;
      x2[i] = row.x2;
      x3[i] = row.x3;
      x4[i] = row.x4;
      x5[i] = row.x5;
      x6[i] = row.x6;
      x7[i] = row.x7;
      x8[i] = row.x8;
      x9[i] = row.x9;
      x10[i] = row.x10;
      x11[i] = row.x11;
      x12[i] = row.x12;
      x13[i] = row.x13;
    }
    return columns;
  },
  37(rows) {
    const columns = columnsFor(rows, 37);
    const [
      y,
      x1,
      x2,
      x3,
      x4,
      x5,
      x6,
      x7,
      x8,
      x9,
      x10,
      x11,
      x12,
      x13,
      x14,
      x15,
      x16,
      x17,
      x18,
      x19,
      x20,
      x21,
      x22,
      x23,
      x24,
      x25,
      x26,
      x27,
      x28,
      x29,
      x30,
      x31,
      x32,
      x33,
      x34,
      x35,
      x36,
      x37,
    ] = columns;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      y[i] = row.y;
      x1[i] = row.x1;
      x2[i] = row.x2;
      x3[i] = row.x3;
      x4[i] = row.x4;
      x5[i] = row.x5;
      x6[i] = row.x6;
      x7[i] = row.x7;
      x8[i] = row.x8;
      x9[i] = row.x9;
      x10[i] = row.x10;
      x11[i] = row.x11;
      x12[i] = row.x12;
      x13[i] = row.x13;
      x14[i] = row.x14;
      x15[i] = row.x15;
      x16[i] = row.x16;
      x17[i] = row.x17;
      x18[i] = row.x18;
      x19[i] = row.x19;
      x20[i] = row.x20;
      x21[i] = row.x21;
      x22[i] = row.x22;
      x23[i] = row.x23;
      x24[i] = row.x24;
      x25[i] = row.x25;
      x26[i] = row.x26;
      x27[i] = row.x27;
      x28[i] = row.x28;
      x29[i] = row.x29;
      x30[i] = row.x30;
      x31[i] = row.x31;
      x32[i] = row.x32;
      x33[i] = row.x33;
      x34[i] = row.x34;
      x35[i] = row.x35;
      x36[i] = row.x36;
      x37[i] = row.x37;
    }
    return columns;
  },
};
