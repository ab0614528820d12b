"""The channel names that stand for a signal by themselves. A leading minus turns the sign."""

import re

from slipangle.core.signals import CATALOGUE, WHEELS, per_wheel


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


def _wheel_by_wheel(text: str, suffixes: str) -> dict[str, str]:
    return {
        name.format(suffix): f"{signal}_{wheel}"
        for name, signal in _pairs(text).items()
        for suffix, wheel in zip(suffixes.split(), WHEELS, strict=True)
    }


def squeezed(name: str) -> str:
    """Without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


CARSIM = _pairs("""
    Time=time Xcg_TM=x Ycg_TM=y Vx=vx Vy=vy Ax=ax Ay=ay Az_SM=az Roll=roll Pitch=pitch Yaw=yaw Beta=sideslip
    AVz=yaw_rate AVx=roll_rate AVy=pitch_rate Steer_SW=hand_wheel M_SW=hand_wheel_torque
""") | _wheel_by_wheel(
    """Steer_{}=wheel_angle AVy_{}=wheel_speed Fx_{}=fx Fy_{}=fy Fz_{}=fz Mz_{}=mz Alpha_{}=slip_angle
    Kappa_{}=slip_ratio My_Dr_{}=drive_torque My_Bk_{}=-brake_torque""",
    "L1 R1 L2 R2",
)
CARMAKER = _pairs("""
    Time=time Car.tx=x Car.ty=y Car.v=speed Car.vx=vx Car.vy=vy Car.ax=ax Car.ay=ay Car.Roll=roll Car.Pitch=pitch
    Car.Yaw=yaw Car.YawRate=yaw_rate Car.RollVel=roll_rate Car.SideSlipAngle=sideslip DM.Steer.Ang=hand_wheel
    Steer.WhlAng=hand_wheel
""") | _wheel_by_wheel(
    """Car.SteerAngle{}=wheel_angle Car.WheelSpd_{}=wheel_speed Car.Fx{}=fx Car.Fy{}=fy Car.Fz{}=fz
    Car.SlipAngle{}=slip_angle Car.LongSlip{}=slip_ratio""",
    "FL FR RL RR",
)
VBOX = _pairs("time=time velocity=speed Longacc=ax Latacc=ay")
MOTEC = _pairs("Time=time GForceLong=ax GForceLat=ay GForceVert=az SteeredAngle=road_wheel")

_USUAL = {
    "time": "t timestamp timestamps elapsedtime datetime zeit",
    "speed": "v velocity vehiclespeed groundspeed vehspeed 速度",
    "vx": "longitudinalspeed",
    "vy": "lateralspeed",
    "yaw_rate": "yawvelocity gyroz",
    "ax": "longacc longaccel accelx accx",
    "ay": "latacc lataccel accely accy 横向加速度",
    "sideslip": "beta sideslipangle bodyslipangle",
    "hand_wheel": "swa steeringwheel steeringwheelangle",
    "road_wheel": "frontwheelangle",
}
ANYWHERE = (
    {squeezed(name): signal for signal, names in _USUAL.items() for name in names.split()}
    | {
        squeezed(f"{words}{suffix}"): name
        for signal in CATALOGUE.values()
        for name, suffix in (
            zip(per_wheel(signal.name), WHEELS, strict=True) if signal.per_wheel else [(signal.name, "")]
        )
        for words in (signal.name, signal.label, signal.chinese)
    }
    | {f"wheel{wheel}": f"wheel_speed_{wheel}" for wheel in WHEELS}
)
"""By `squeezed` name: our own names and labels, and the usual spellings."""

SOME_STEERING = ("steer", "steering", "steerangle", "steeringangle", "steeredangle", "delta", "转角", "转向角")
"""These may mean the hand wheel or the road wheels."""
