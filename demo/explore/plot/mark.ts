import type { Mark } from '../../../src/table/describe/marks.ts';

export function fillMark(
  pen: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
  outline: Mark['outline'],
  x: number,
  y: number,
  radius: number,
): void {
  // At a pixel or two every outline looks the same, and a rectangle is much the cheapest.
  if (outline === 'square' || radius < 1.3) {
    pen.fillRect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
    return;
  }
  pen.beginPath();
  if (outline === 'circle') {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  } else {
    const corners = outline === 'triangle' ? 3 : 4;
    for (let corner = 0; corner < corners; corner++) {
      const angle = (2 * Math.PI * corner) / corners;
      pen.lineTo(x + 1.4 * radius * Math.sin(angle), y - 1.4 * radius * Math.cos(angle));
    }
  }
  pen.fill();
}
