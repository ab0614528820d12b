"""A whole series of standard tests, and the report."""

from pathlib import Path

from baseline import best_time, command_time, empty_cache, show

import slipangle as sa


def main():
    car = sa.load_vehicle("coupe")
    seconds = best_time(lambda: sa.sine_with_dwell_series(car, model="14dof", controllers=[sa.ESC()]), 3)
    show('Sine with dwell series on "14dof" with ESC, 50 runs, warm', f"{seconds:.2f} s", "2 s")
    with empty_cache() as folder:
        page = Path(folder, "report.html")
        show("`slipangle report sedan`, empty cache", f"{command_time('report', 'sedan', '-o', page):.1f} s", "20 s")
        show("The same, warm", f"{command_time('report', 'sedan', '-o', page):.1f} s", "20 s")
        show("Its size", f"{page.stat().st_size / 1e6:.1f} MB", "8 MB")


if __name__ == "__main__":
    main()
