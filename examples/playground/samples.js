// Real data from vega-datasets. Each `load` gives a record of columns.
import { readCsv } from "fastols/csv";
import carsUrl from "../../node_modules/vega-datasets/data/cars.json?url";
import countriesUrl from "../../node_modules/vega-datasets/data/gapminder-health-income.csv?url";
import filmsUrl from "../../node_modules/vega-datasets/data/movies.json?url";

async function columnsFrom(url, fields, keep = () => true) {
  const rows = (await (await fetch(url)).json()).filter(keep);
  return Object.fromEntries(Object.entries(fields).map(([name, of]) => [name, rows.map(of)]));
}

export const SAMPLES = [
  {
    title: "Films of the 1990s",
    formula: "gross ~ budget",
    label: "title",
    credit: "Films from vega-datasets. Budget and US gross are in millions of dollars.",
    load: () =>
      columnsFrom(
        filmsUrl,
        {
          title: (film) => String(film.Title),
          gross: (film) => film["US Gross"] / 1e6,
          budget: (film) => film["Production Budget"] / 1e6,
          rating: (film) => film["IMDB Rating"],
          genre: (film) => film["Major Genre"],
        },
        (film) =>
          /199\d$/.test(film["Release Date"]) &&
          film["US Gross"] > 0 &&
          film["Production Budget"] > 0,
      ),
  },
  {
    title: "Income and life expectancy",
    formula: "health ~ log(income)",
    label: "country",
    credit: "Countries from Gapminder, through vega-datasets.",
    load: async () => readCsv(await (await fetch(countriesUrl)).blob()),
  },
  {
    title: "Cars",
    formula: "mpg ~ horsepower + origin",
    label: "name",
    credit: "Cars from the 1983 ASA Data Exposition, through vega-datasets.",
    load: () =>
      columnsFrom(carsUrl, {
        name: (car) => car.Name,
        mpg: (car) => car.Miles_per_Gallon,
        horsepower: (car) => car.Horsepower,
        weight: (car) => car.Weight_in_lbs,
        origin: (car) => car.Origin,
      }),
  },
];
