/** Writes marks straight into pixels. A canvas call for each of 100,000 points is too slow, above all without a GPU. */

import type { Mark } from '../../../src/table/describe/marks.ts';
import { fillMark } from './mark.ts';

/** A mark's pixels, as steps through the image from its middle. */
export interface Stamp {
  steps: Int32Array;
  colour: number;
}

/** Pixels around the canvas, so that a mark at the edge needs no test of each pixel. */
const BORDER = 16;
const SIDE = 2 * BORDER + 1;

export class Raster {
  readonly #pen: CanvasRenderingContext2D;
  readonly #image: ImageData;
  readonly #pixels: Uint32Array;
  readonly #stride: number;
  readonly #width: number;
  readonly #height: number;
  readonly #ratio: number;
  readonly #sketch = new OffscreenCanvas(SIDE, SIDE).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

  /** `ratio` is the canvas's pixels to each CSS pixel, in which all places are given. */
  constructor(pen: CanvasRenderingContext2D, ratio: number) {
    this.#pen = pen;
    this.#ratio = ratio;
    this.#width = pen.canvas.width;
    this.#height = pen.canvas.height;
    this.#stride = this.#width + 2 * BORDER;
    this.#image = new ImageData(this.#stride, this.#height + 2 * BORDER);
    this.#pixels = new Uint32Array(this.#image.data.buffer);
  }

  #sketched(): Uint8ClampedArray {
    const { data } = this.#sketch.getImageData(0, 0, SIDE, SIDE);
    this.#sketch.clearRect(0, 0, SIDE, SIDE);
    return data;
  }

  /** A CSS colour as one pixel. */
  pack(colour: string): number {
    this.#sketch.fillStyle = colour;
    this.#sketch.fillRect(0, 0, 1, 1);
    return new Uint32Array(this.#sketched().buffer)[0];
  }

  stamp(outline: Mark['outline'], radius: number, colour: string): Stamp {
    const size = radius * this.#ratio;
    // A speck sits on a pixel's corner, which gives it four pixels and not one or nine.
    const middle = BORDER + (size < 1.3 ? 0 : 0.5);
    fillMark(this.#sketch, outline, middle, middle, size);
    const data = this.#sketched();
    const steps: number[] = [];
    for (let at = 0; at < SIDE * SIDE; at++) {
      if (data[4 * at + 3] > 110)
        steps.push((Math.floor(at / SIDE) - BORDER) * this.#stride + (at % SIDE) - BORDER);
    }
    // The smallest marks cover no pixel by half.
    return { steps: Int32Array.from(steps.length > 0 ? steps : [0]), colour: this.pack(colour) };
  }

  clear(colour: number): void {
    this.#pixels.fill(colour);
  }

  /** Where x, y lies in the image, or -1 off the canvas. */
  #locate(x: number, y: number): number {
    const across = x * this.#ratio;
    const down = y * this.#ratio;
    if (!(across >= 0 && across < this.#width && down >= 0 && down < this.#height)) return -1;
    return ((down | 0) + BORDER) * this.#stride + (across | 0) + BORDER;
  }

  mark(x: number, y: number, { steps, colour }: Stamp): void {
    const at = this.#locate(x, y);
    if (at < 0) return;
    const pixels = this.#pixels;
    for (let step = 0; step < steps.length; step++) pixels[at + steps[step]] = colour;
  }

  /** The cost follows the length, on the canvas or off it. */
  line(x: number, y: number, across: number, down: number, colour: number): void {
    const steps = Math.ceil(Math.max(Math.abs(across), Math.abs(down)) * this.#ratio);
    for (let step = 0; step < steps; step++) {
      const at = this.#locate(x + (across * step) / steps, y + (down * step) / steps);
      if (at >= 0) this.#pixels[at] = colour;
    }
  }

  show(): void {
    this.#pen.putImageData(this.#image, -BORDER, -BORDER);
  }
}
