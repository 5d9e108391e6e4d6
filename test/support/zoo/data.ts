// Real data from vega-datasets: the Palmer penguins, the 1983 ASA cars, Seattle's weather and Maunga Whau's heights.
import { readFileSync } from 'node:fs';

export interface Data {
  /** A flat row for each sample. */
  xs: number[][];
  ys: number[][];
  /** Of one sample. */
  shape: number[];
}

const read = (name: string) => readFileSync(`node_modules/vega-datasets/data/${name}`, 'utf8');
const oneHot = (index: number, length: number) => Array.from({ length }, (_, place) => Number(place === index));
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

export function standardized(rows: number[][]): number[][] {
  const columns = rows[0].map((_, column) => rows.map((row) => row[column]));
  const means = columns.map(mean);
  const stds = columns.map((values, column) => Math.sqrt(mean(values.map((value) => (value - means[column]) ** 2))));
  return rows.map((row) => row.map((value, column) => (value - means[column]) / (stds[column] || 1)));
}

function complete(file: string, columns: string[]): any[] {
  return JSON.parse(read(file)).filter((row: any) => columns.every((column) => row[column] !== null));
}

const MEASUREMENTS = ['Beak Length (mm)', 'Beak Depth (mm)', 'Flipper Length (mm)', 'Body Mass (g)'];
const birds = complete('penguins.json', MEASUREMENTS);

/** The species, from measurements in mm and g. */
export const rawPenguins: Data = {
  xs: birds.map((bird) => MEASUREMENTS.map((name) => bird[name])),
  ys: birds.map(({ Species }) => oneHot(['Adelie', 'Chinstrap', 'Gentoo'].indexOf(Species), 3)),
  shape: [4],
};
export const penguins: Data = { ...rawPenguins, xs: standardized(rawPenguins.xs) };
export const penguinSex: Data = { ...penguins, ys: birds.map(({ Sex }) => [Number(Sex === 'MALE')]) };

const SPECIFICATIONS = ['Cylinders', 'Displacement', 'Horsepower', 'Weight_in_lbs', 'Acceleration'];
const models = complete('cars.json', [...SPECIFICATIONS, 'Miles_per_Gallon']);
const specifications = models.map((car) => SPECIFICATIONS.map((name) => car[name]));
const mileages = models.map((car) => [car.Miles_per_Gallon]);

/** The standardized mileage. */
export const cars: Data = { xs: standardized(specifications), ys: standardized(mileages), shape: [5] };
export const rawCars: Data = { ...cars, xs: specifications };
export const carsInMpg: Data = { ...cars, ys: mileages };

const days = read('seattle-weather.csv')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split(','));
const readings = standardized(days.map((day) => day.slice(1, 5).map(Number)));
const KINDS = ['sun', 'rain', 'fog', 'drizzle', 'snow'];
const kinds = days.map((day) => KINDS.indexOf(day[5]));
const HISTORY = 4;
const starts = [...days.keys()].slice(0, -HISTORY);

/** The kind of a day's weather, from its readings. */
export const weather: Data = { xs: readings, ys: kinds.map((kind) => oneHot(kind, KINDS.length)), shape: [4] };

/** Tomorrow's highest temperature, from the readings of four days. */
export const forecast: Data = {
  xs: starts.map((start) => readings.slice(start, start + HISTORY).flat()),
  ys: starts.map((start) => [readings[start + HISTORY][1]]),
  shape: [HISTORY, 4],
};

/** Tomorrow's kind of weather, from the kinds of four days as ids. */
export const weatherIds: Data = {
  xs: starts.map((start) => kinds.slice(start, start + HISTORY)),
  ys: starts.map((start) => weather.ys[start + HISTORY]),
  shape: [HISTORY],
};

const SIDE = 6;
const { width, height, values: heights } = JSON.parse(read('volcano.json'));
const patches: number[][] = [];
for (let top = 0; top + SIDE <= height; top += 3) {
  for (let left = 0; left + SIDE <= width; left += 3) {
    const at = (place: number) => heights[(top + Math.floor(place / SIDE)) * width + left + (place % SIDE)];
    patches.push(Array.from({ length: SIDE * SIDE }, (_, place) => at(place)));
  }
}

function highestCorner(patch: number[]): number {
  const corners = [patch[0], patch[SIDE - 1], patch.at(-SIDE)!, patch.at(-1)!];
  return corners.indexOf(Math.max(...corners));
}

/** Which corner of a patch of land is highest, from its heights in m. */
export const rawSlopes: Data = {
  xs: patches,
  ys: patches.map((patch) => oneHot(highestCorner(patch), 4)),
  shape: [SIDE, SIDE, 1],
};
export const slopes: Data = {
  ...rawSlopes,
  xs: patches.map((patch) => patch.map((value) => (value - mean(patch)) / 4)),
};
