"""The 205/60R15 tire of Pacejka's Tire and Vehicle Dynamics (3rd edition, appendix 3), as the text of a .tir file."""

SECTIONS = {
    "UNITS": "LENGTH='meter' FORCE='newton' ANGLE='radians' MASS='kg' TIME='second'",
    "MODEL": "FITTYP=61 LONGVL=16.7 VXLOW=1 TYRESIDE='LEFT' USE_MODE=14",
    "DIMENSION": "UNLOADED_RADIUS=0.3135 WIDTH=0.205",
    "OPERATING_CONDITIONS": "INFLPRES=220000 NOMPRES=220000",
    "INERTIA": "MASS=9.3",
    "VERTICAL": """FNOMIN=4000 VERTICAL_STIFFNESS=209651 VERTICAL_DAMPING=50 Q_RE0=0.9974 Q_V1=7.742e-4 PFZ1=0.7098
        BREFF=8.386 DREFF=0.25826 FREFF=0.07394""",
    "STRUCTURAL": "LONGITUDINAL_STIFFNESS=358066 LATERAL_STIFFNESS=102673 PCFX1=0.17504 PCFY1=0.16365 PCFY3=0.24993",
    "SLIP_ANGLE_RANGE": "ALPMIN=-0.2 ALPMAX=0.2",
    "LONGITUDINAL_COEFFICIENTS": """PCX1=1.579 PDX1=1.0422 PDX2=-0.08285 PEX1=0.11113 PEX2=0.3143 PEX4=0.001719
        PKX1=21.687 PKX2=13.728 PKX3=-0.4098 PHX1=2.1615e-4 PHX2=0.0011598 PVX1=2.0283e-5 PVX2=1.0568e-4
        PPX1=-0.3485 PPX2=0.37824 PPX3=-0.09603 PPX4=0.06518
        RBX1=13.046 RBX2=9.718 RCX1=0.9995 REX1=-0.4403 REX2=-0.4663 RHX1=-9.968e-5""",
    "OVERTURNING_COEFFICIENTS": """QSX1=-0.007764 QSX2=1.1915 QSX3=0.013948 QSX4=4.912 QSX5=1.02 QSX6=22.83
        QSX7=0.7104 QSX8=-0.023393 QSX9=0.6581 QSX10=0.2824 QSX11=5.349""",
    "LATERAL_COEFFICIENTS": """PCY1=1.338 PDY1=0.8785 PDY2=-0.06452 PEY1=-0.8057 PEY2=-0.6046 PEY3=0.09854 PEY4=-6.697
        PKY1=-15.324 PKY2=1.715 PKY3=0.3695 PKY4=2.0005 PKY6=-0.8987 PKY7=-0.23303
        PHY1=-0.001806 PHY2=0.00352 PVY1=-0.00661 PVY2=0.03592 PVY3=-0.162 PVY4=-0.4864
        PPY1=-0.6255 PPY2=-0.06523 PPY3=-0.16666 PPY4=0.2811
        RBY1=10.622 RBY2=7.82 RBY3=0.002037 RCY1=1.0587 REY1=0.3148 REY2=0.004867 RHY1=0.009472 RHY2=0.009754
        RVY1=0.05187 RVY2=4.853e-4 RVY4=94.63 RVY5=1.8914 RVY6=23.8""",
    "ROLLING_COEFFICIENTS": "QSY1=0.00702 QSY3=0.001515 QSY4=8.514e-5 QSY7=0.9008 QSY8=-0.4089",
    "ALIGNING_COEFFICIENTS": """QBZ1=12.035 QBZ2=-1.33 QBZ4=0.176 QBZ5=-0.14853 QBZ9=34.5 QCZ1=1.2923
        QDZ1=0.09068 QDZ2=-0.00565 QDZ3=0.3778 QDZ6=0.0017015 QDZ7=-0.002091 QDZ8=-0.1428 QDZ9=0.00915
        QEZ1=-1.7924 QEZ2=0.8975 QEZ4=0.2895 QEZ5=-0.6786
        QHZ1=0.0014333 QHZ2=0.0024087 QHZ3=0.24973 QHZ4=-0.21205 PPZ1=-0.4408 SSZ1=0.00918 SSZ2=0.03869""",
}


def tir_text(**changes):
    """With other values, or None to leave an entry out. A new entry goes into the last section."""
    sections = {name: dict(pair.split("=") for pair in text.split()) for name, text in SECTIONS.items()}
    for key, value in changes.items():
        holders = [entries for entries in sections.values() if key in entries]
        (holders or [sections["ALIGNING_COEFFICIENTS"]])[-1][key] = value
    return "".join(
        f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in entries.items() if value is not None)
        for name, entries in sections.items()
    )


def write_tir(folder, text=None, **changes):
    path = folder / "book.tir"
    path.write_bytes((tir_text(**changes) if text is None else text).encode())
    return path
