// What is printed on the Gammut cards. The API names a card and no more.

const book = (number, value, ...figures) => ({
  number,
  letter: "ABCDEFGHIJ"[number - 1],
  value,
  figures,
});

export const BOOKS = {
  wheat: book(1, 90),
  corn: book(2, 65),
  oats: book(3, 70, 10, 8),
  hay: book(4, 50, 9, 7),
  iron: book(5, 80, 3, 10),
  rye: book(6, 75, 4, 9),
  coal: book(7, 60, 5, 3),
  wool: book(8, 55, 6, 4),
  cotton: book(9, 85, 7, 5),
  copper: book(10, 100, 8, 6),
};

export const SPECIALS = { dollar: "$", zero: "Z" };
