"""Sensors, on fixture trees laid out as the kernel documents them and on fake libraries."""

import struct
import subprocess
import sys
import threading
import time
from collections import namedtuple
from types import SimpleNamespace

import msgspec
import psutil
import pynvml
import pytest
from msgspec.structs import asdict, replace

from acotui.devices.info import HOST_CPU, DeviceInfo, Driver
from acotui.devices.sensors import cpu, monitor, power, readers, sysfs
from acotui.devices.sensors.conditions import Conditions
from acotui.devices.sensors.monitor import INTERVAL_S, Monitor

ADDRESS = "0000:03:00.0"
SHARED, ON_BATTERY = "another process used the device", "on battery power"
POWER = {"power_w", "mean_power_w"}


def device(vendor, kind="discrete GPU", hardware=ADDRESS):
    return DeviceInfo(
        name="test",
        api="opencl",
        kind=kind,
        vendor=vendor,
        runtime="test",
        api_version="OpenCL 3.0",
        driver_version=None,
        compute_units=1,
        local_memory_bytes=1,
        memory_bytes=1,
        max_allocation_bytes=1,
        shares_host_memory=kind != "discrete GPU",
        hardware=hardware,
        driver=Driver("opencl", "test"),
        index_in_driver=0,
    )


NVIDIA = device("NVIDIA Corporation")
AMD = device("Advanced Micro Devices, Inc.")
INTEL = device("Intel(R) Corporation")
CPU = device("AMD", "CPU", HOST_CPU)


def known(conditions):
    cells = asdict(conditions)
    return {
        name: round(value, 6) if isinstance(value, float) else value
        for name, value in cells.items()
        if value is not None and name != "warnings"
    }


def without(cells, lost):
    return {name: value for name, value in cells.items() if name not in lost}


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


class Machine:
    """A clock that tests move, and files whose contents may depend on it."""

    def __init__(self, root):
        self.root, self.now, self.spent_s, self.files = root, 0.0, 0.0, {}

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.spent_s

    def process_time(self):
        return self.now

    def install(self, files, folder=ADDRESS):
        self.files |= {self.root / folder / name: value for name, value in files.items()}
        self.write()

    def write(self):
        for file, source in self.files.items():
            value = source(self.now) if callable(source) else source
            file.parent.mkdir(parents=True, exist_ok=True)
            if value is OSError:
                file.mkdir(exist_ok=True)
            elif value is not None:
                file.write_bytes(value if isinstance(value, bytes) else f"{value}\n".encode())

    def watch(self, info):
        watcher = Monitor(info)
        watcher.counts = True
        watcher.poll()
        return watcher

    def run(self, watcher, intervals=1):
        for _ in range(intervals):
            self.now += INTERVAL_S
            self.write()
            watcher.poll()
        return watcher.conditions

    def read(self, info):
        return self.run(self.watch(info))


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path)
    for module in (cpu, monitor, power, readers):
        monkeypatch.setattr(module, "time", machine)
    monkeypatch.setattr(sysfs, "PCI_DEVICES", tmp_path)
    monkeypatch.setattr(cpu, "CPUS", tmp_path)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: None, raising=False)
    return machine


def set_battery(monkeypatch, percent, plugged):
    battery = SimpleNamespace(percent=percent, power_plugged=plugged)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: battery, raising=False)


# AMD and Intel


def gpu_metrics(*bits, version=(1, 3)):
    """Whatever the driver does not fill in is all ones."""
    size, offset = (120, 112) if version[0] == 1 else (168, 120)
    table = bytearray(b"\xff" * size)
    struct.pack_into("<HBB", table, 0, size, *version)
    struct.pack_into("<Q", table, offset, sum(1 << bit for bit in bits))
    return bytes(table)


def counter(per_s):
    return lambda now: 10**6 + round(per_s * now)


I915_FLAG, XE_FLAG = "drm/card1/gt/gt0/throttle_reason_", "tile0/gt0/freq0/throttle/"
# Each file has its contents, and the cells that are lost with it.
AMDGPU = {
    "vendor": ("0x1002", set()),
    "drm/card1/dev": ("226:1", set()),
    "gpu_busy_percent": (97, {"load"}),
    "mem_info_vram_used": (2**30, {"memory_used_bytes"}),
    "mem_info_gtt_used": (2**20, set()),
    "gpu_metrics": (gpu_metrics(36), {"throttle_reasons"}),
    "hwmon/hwmon4/temp1_input": (61_000, {"temperature_c"}),
    "hwmon/hwmon4/temp2_crit": (100_000, set()),
    "hwmon/hwmon4/power1_average": (212_000_000, POWER),
    "hwmon/hwmon4/power1_cap": (220_000_000, set()),
    "hwmon/hwmon4/freq1_input": (2_400_000_000, {"clock_mhz"}),
    "hwmon/hwmon4/freq2_input": (1_000_000_000, {"memory_clock_mhz"}),
}
I915 = {
    "drm/card1/gt_act_freq_mhz": (2000, {"clock_mhz"}),
    "drm/card1/gt_cur_freq_mhz": (2400, set()),
    "drm/card1/power/rc6_residency_ms": (counter(100), {"load"}),
    f"{I915_FLAG}status": (1, {"throttle_reasons"}),
    f"{I915_FLAG}pl1": (1, {"throttle_reasons"}),
    f"{I915_FLAG}thermal": (0, set()),
    "hwmon/hwmon3/name": ("i915_gt0", set()),
    "hwmon/hwmon3/energy1_input": (counter(70e6), set()),
    "hwmon/hwmon4/energy1_input": (counter(150e6), POWER),
    "hwmon/hwmon4/temp1_input": (66_000, {"temperature_c"}),
}
XE = {
    "tile0/gt0/freq0/act_freq": (2000, {"clock_mhz"}),
    "tile0/gt0/freq0/cur_freq": (2400, set()),
    "tile0/gt0/gtidle/idle_residency_ms": (counter(100), {"load"}),
    "tile0/gt1/gtidle/idle_residency_ms": (counter(1000), set()),
    f"{XE_FLAG}status": (1, {"throttle_reasons"}),
    f"{XE_FLAG}reason_pl2": (1, {"throttle_reasons"}),
    f"{XE_FLAG}reason_thermal": (0, set()),
    "hwmon/hwmon4/energy2_input": (counter(150e6), POWER),
    "hwmon/hwmon4/temp2_input": (66_000, {"temperature_c"}),
    "hwmon/hwmon4/temp3_input": (80_000, set()),
}
AMD_CELLS = {
    "load": 0.97,
    "memory_used_bytes": 2**30,
    "temperature_c": 61,
    "power_w": 212,
    "mean_power_w": 212,
    "clock_mhz": 2400,
    "memory_clock_mhz": 1000,
    "throttle_reasons": (),
}
INTEL_CELLS = {
    "load": 0.9,
    "temperature_c": 66,
    "power_w": 150,
    "mean_power_w": 150,
    "clock_mhz": 2000,
    "throttle_reasons": ("power",),
}
DRIVERS = {
    "amdgpu": (AMD, AMDGPU, AMD_CELLS),
    "i915": (INTEL, I915, INTEL_CELLS),
    "xe": (INTEL, XE, INTEL_CELLS),
}


def tree(driver, changes=None):
    files = {name: contents for name, (contents, _) in DRIVERS[driver][1].items()}
    return files | {"hwmon/hwmon4/name": driver} | (changes or {})


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_card_in_sysfs(machine, driver):
    info, _, cells = DRIVERS[driver]
    machine.install(tree(driver))
    assert known(machine.read(info)) == cells


@pytest.mark.parametrize(
    "fault", [None, OSError, b"N/A\xff\n"], ids=["missing", "unreadable", "garbage"]
)
@pytest.mark.parametrize(
    ("driver", "file"), [(driver, file) for driver in DRIVERS for file in DRIVERS[driver][1]]
)
def test_a_broken_file_costs_only_its_cell(machine, driver, file, fault):
    info, files, cells = DRIVERS[driver]
    machine.install(tree(driver, {file: fault}))
    assert known(machine.read(info)) == without(cells, files[file][1])


@pytest.mark.parametrize(
    ("file", "value"),
    [
        ("gpu_busy_percent", 65535),
        ("mem_info_vram_used", 2**64 - 1),
        ("hwmon/hwmon4/temp1_input", 511_000),
        ("hwmon/hwmon4/temp1_input", -273_150),
        ("hwmon/hwmon4/power1_average", 0),
        ("hwmon/hwmon4/power1_average", 65535 * 10**6),
        ("hwmon/hwmon4/freq1_input", 0),
        ("hwmon/hwmon4/freq2_input", 65535 * 10**6),
    ],
)
def test_the_impossible_is_unknown(machine, file, value):
    machine.install(tree("amdgpu", {file: value}))
    assert known(machine.read(AMD)) == without(AMD_CELLS, AMDGPU[file][1])


def test_a_cell_comes_back_when_a_suspended_card_wakes(machine):
    machine.install(tree("amdgpu", {"gpu_busy_percent": lambda now: 40 if now else ""}))
    watcher = machine.watch(AMD)
    assert watcher.conditions.load is None
    assert machine.run(watcher).load == 0.4


def test_an_apu(machine):
    changes = {
        "hwmon/hwmon4/power1_average": OSError,
        "hwmon/hwmon4/power1_input": 28_000_000,
        "hwmon/hwmon4/power1_cap": None,
        "gpu_metrics": gpu_metrics(4, version=(2, 3)),
    }
    machine.install(tree("amdgpu", changes))
    seen = machine.read(device("AMD", "integrated GPU"))
    assert (seen.power_w, seen.memory_used_bytes) == (28, 2**30 + 2**20)
    assert seen.warnings == ("throttled by power",)


@pytest.mark.parametrize(
    ("table", "hotspot_c", "watts", "reasons"),
    [
        (gpu_metrics(36), 70, 212, ()),
        (gpu_metrics(36), 99, 212, ("heat",)),
        (gpu_metrics(0, 34), 70, 212, ("power", "heat")),
        (gpu_metrics(0, 16), 70, 90, ()),
        (gpu_metrics(21, 33, 46, version=(2, 2)), 70, 212, ()),
        (gpu_metrics(*range(64)), 70, 212, None),
        (gpu_metrics(0, version=(3, 0)), 70, 212, None),
        (gpu_metrics(0)[:100], 70, 212, None),
    ],
    ids=["cool", "hot", "both", "under the cap", "CPU's", "unfilled", "other version", "short"],
)
def test_amd_throttling(machine, table, hotspot_c, watts, reasons):
    changes = {
        "gpu_metrics": table,
        "hwmon/hwmon4/temp2_input": hotspot_c * 1000,
        "hwmon/hwmon4/power1_average": watts * 10**6,
    }
    machine.install(tree("amdgpu", changes))
    assert machine.read(AMD).throttle_reasons == reasons


@pytest.mark.parametrize(
    ("changes", "cell", "value"),
    [
        ({f"{XE_FLAG}status": 0}, "throttle_reasons", ()),
        ({f"{XE_FLAG}reason_prochot": 1}, "throttle_reasons", ("power", "heat")),
        ({"tile0/gt0/freq0/act_freq": 2400}, "throttle_reasons", ()),
        ({"tile0/gt0/gtidle/idle_residency_ms": 5000}, "load", 1),
        ({"tile0/gt0/gtidle/idle_residency_ms": counter(1010)}, "load", 0),
        ({"tile0/gt0/gtidle/idle_residency_ms": counter(-100)}, "load", None),
        ({"tile0/gt0/gtidle/idle_residency_ms": 0}, "load", None),
        ({"hwmon/hwmon4/energy1_input": counter(190e6)}, "power_w", 190),
    ],
)
def test_intel_quirks(machine, changes, cell, value):
    machine.install(tree("xe", changes))
    assert known(machine.read(INTEL)).get(cell) == value


def test_a_card_with_no_address_is_found_only_if_alone(machine):
    nameless = replace(AMD, hardware=None)
    machine.install(tree("amdgpu"))
    machine.install({"vendor": "0x1002"}, "0000:03:00.1")  # Its audio.
    machine.install({"vendor": "0x8086", "drm/card0/dev": "226:0"}, "0000:00:02.0")
    assert known(machine.read(nameless)) == AMD_CELLS
    assert known(machine.read(replace(nameless, kind="other"))) == {}
    machine.install(tree("amdgpu"), "0000:04:00.0")
    assert known(machine.read(nameless)) == {}


# NVIDIA

NVML_CELLS = AMD_CELLS | {"power_w": 300, "mean_power_w": 300}


def processes(*pids):
    return lambda card: [SimpleNamespace(pid=pid) for pid in pids]


@pytest.fixture
def nvml(machine, monkeypatch):
    """A card that draws 300 W while its reading lags at 120 W. Call it to change queries."""

    def answer(**queries):
        for name, query in queries.items():
            monkeypatch.setattr(pynvml, f"nvmlDeviceGet{name}", query)

    clocks = {pynvml.NVML_CLOCK_SM: 2400, pynvml.NVML_CLOCK_MEM: 1000}
    monkeypatch.setattr(pynvml, "nvmlInit", lambda: None)
    answer(
        HandleByPciBusId={ADDRESS: "card"}.get,
        UtilizationRates=lambda card: SimpleNamespace(gpu=97),
        MemoryInfo=lambda card: SimpleNamespace(used=2**30),
        Temperature=lambda card, sensor: 61,
        PowerUsage=lambda card: 120_000,
        TotalEnergyConsumption=lambda card: 30_000 * int(machine.now * 10 + 0.5),
        ClockInfo=lambda card, clock: clocks[clock],
        CurrentClocksThrottleReasons=lambda card: 0,
        ComputeRunningProcesses=processes(7),
        GraphicsRunningProcesses=processes(1, 2),
    )
    return answer


@pytest.mark.parametrize(
    "code", [pynvml.NVML_ERROR_NOT_SUPPORTED, pynvml.NVML_ERROR_FUNCTION_NOT_FOUND]
)
@pytest.mark.parametrize(
    ("query", "lost"),
    {
        "HandleByPciBusId": set(NVML_CELLS),
        "UtilizationRates": {"load"},
        "MemoryInfo": {"memory_used_bytes"},
        "Temperature": {"temperature_c"},
        "PowerUsage": set(),
        "ClockInfo": {"clock_mhz", "memory_clock_mhz"},
        "CurrentClocksThrottleReasons": {"throttle_reasons"},
        "ComputeRunningProcesses": set(),
    }.items(),
)
def test_a_broken_query_costs_only_its_cell(machine, nvml, query, lost, code):
    nvml(**{query: failing(pynvml.NVMLError(code))})
    seen = machine.read(NVIDIA)
    assert (known(seen), seen.warnings) == (without(NVML_CELLS, lost), ())


@pytest.mark.parametrize(
    ("names", "reasons"),
    [
        (["GpuIdle", "ApplicationsClocksSetting", "SyncBoost", "DisplayClockSetting"], ()),
        (["SwPowerCap"], ("power",)),
        (["HwSlowdown", "HwThermalSlowdown"], ("heat",)),
        (["HwPowerBrakeSlowdown", "SwThermalSlowdown"], ("power", "heat")),
        (["HwSlowdown"], ("hardware",)),
    ],
)
def test_nvidia_throttling(machine, nvml, names, reasons):
    bits = sum(getattr(pynvml, f"nvmlClocksThrottleReason{name}") for name in names)
    nvml(CurrentClocksThrottleReasons=lambda card: bits)
    seen = machine.read(NVIDIA)
    assert seen.throttle_reasons == reasons
    assert seen.warnings == tuple(f"throttled by {reason}" for reason in reasons)


@pytest.mark.parametrize(
    ("pids", "warnings"),
    [((), ()), ((7,), ()), ((7, 1, 2), ()), ((7, 8), (SHARED,)), ((0, 0), (SHARED,))],
)
def test_other_processes_on_a_card(machine, nvml, pids, warnings):
    nvml(ComputeRunningProcesses=processes(*pids))
    assert machine.read(NVIDIA).warnings == warnings


# Power, and the time that counts


@pytest.mark.parametrize(
    "energy",
    [lambda card: 5000, failing(pynvml.NVMLError(pynvml.NVML_ERROR_NOT_SUPPORTED))],
    ids=["stuck", "missing"],
)
def test_the_reading_stands_in_for_the_counter(machine, nvml, energy):
    nvml(TotalEnergyConsumption=energy)
    assert known(machine.read(NVIDIA)) == NVML_CELLS | {"power_w": 120, "mean_power_w": 120}


@pytest.mark.parametrize("phase_s", [0, 0.02, 0.07, 0.09])
def test_a_coarse_counter_is_right_after_one_interval(machine, nvml, phase_s):
    machine.now = phase_s
    assert machine.read(NVIDIA).mean_power_w == pytest.approx(300)


def intel_drawing(machine, joules):
    watcher = None
    for step in joules:
        machine.install({"hwmon/hwmon4/name": "xe", "hwmon/hwmon4/energy1_input": step * 10**6})
        if watcher:
            machine.run(watcher)
        else:
            watcher = machine.watch(INTEL)
        yield watcher


@pytest.mark.parametrize(
    "joules",
    [(0, 30, 30, 30, 120), (0, 30, 60, 60, 60), (500, 530, 5, 35), (0, 30, 10**9, 10**9 + 30)],
    ids=["catches up", "stops", "goes back", "leaps"],
)
def test_a_faulty_counter_leaves_the_mean_alone(machine, joules):
    *_, watcher = intel_drawing(machine, joules)
    assert watcher.conditions.mean_power_w == pytest.approx(30 / INTERVAL_S)


def pause(machine, watcher):
    watcher.counts = False
    machine.now += 1e-9
    watcher.counts = True


@pytest.mark.parametrize("joules", [(0, 30, 33, 93), (0, 30, 30, 63, 123)])
def test_a_pause_between_polls_is_kept_out_of_the_mean(machine, joules):
    for index, watcher in enumerate(intel_drawing(machine, joules)):
        if index == 1:
            pause(machine, watcher)
    assert watcher.conditions.mean_power_w == pytest.approx(45 / INTERVAL_S)


def test_only_a_whole_interval_warns_and_the_warning_stays(machine, nvml):
    nvml(CurrentClocksThrottleReasons=lambda card: pynvml.nvmlClocksThrottleReasonSwPowerCap)
    watcher = Monitor(NVIDIA)
    machine.run(watcher, 3)
    for _ in range(2):
        pause(machine, watcher)
        seen = machine.run(watcher)
        assert (seen.throttle_reasons, seen.warnings, seen.mean_power_w) == (("power",), (), None)
    assert machine.run(watcher, 2).warnings == ("throttled by power",)
    nvml(CurrentClocksThrottleReasons=lambda card: 0)
    seen = machine.run(watcher)
    assert (seen.throttle_reasons, seen.warnings) == ((), ("throttled by power",))


@pytest.mark.parametrize("order", ["poll start stop", "start poll stop", "start stop poll"])
def test_a_short_run_still_warns(machine, nvml, monkeypatch, order):
    nvml(ComputeRunningProcesses=processes(7, 8))
    set_battery(monkeypatch, 40, plugged=False)
    watcher = Monitor(NVIDIA)
    for event in order.split():
        machine.now += 0.02
        if event == "poll":
            watcher.poll()
        else:
            watcher.counts = event == "start"
    seen = watcher.conditions
    assert (seen.warnings, seen.mean_power_w) == ((ON_BATTERY, SHARED), None)


def test_what_comes_and_goes_in_a_pause_is_no_warning(machine, nvml):
    watcher = machine.watch(NVIDIA)
    watcher.counts = False
    for pids in ((7, 8), (7,)):
        nvml(ComputeRunningProcesses=processes(*pids))
        machine.run(watcher, 5)
    watcher.counts = True
    assert machine.run(watcher, 2).warnings == ()


@pytest.mark.parametrize(
    ("percent", "plugged", "cells", "warnings"),
    [
        (40, False, {"battery_share": 0.4, "on_battery": True}, (ON_BATTERY,)),
        (80, None, {"battery_share": 0.8}, ()),
        (255, True, {"on_battery": False}, ()),
    ],
)
def test_any_device_has_the_battery(machine, monkeypatch, percent, plugged, cells, warnings):
    set_battery(monkeypatch, percent, plugged)
    seen = machine.read(device("Apple", "integrated GPU", None))
    assert (known(seen), seen.warnings) == (cells, warnings)


# The CPU

Times = namedtuple("Times", "user system idle steal guest")
CPU_CELLS = {
    "load": 0.75,
    "memory_used_bytes": 6000,
    "temperature_c": 70,
    "clock_mhz": 3100,
    "throttle_reasons": (),
    "battery_share": 0.5,
    "on_battery": False,
}


@pytest.fixture
def host(machine, monkeypatch):
    """We may use two cores of four. We fill one, and the front end takes half of the other."""
    host = SimpleNamespace(stolen_s=0.0)

    def cpu_times(percpu=False):
        now = machine.now + 100
        full, half = Times(now, 0, 0, 0, now), Times(now / 4, now / 4, now / 2, host.stolen_s, 0)
        cores = [full, full, half, full]
        return cores if percpu else Times(*map(sum, zip(*cores, strict=True)))

    front_end = SimpleNamespace(cpu_times=lambda: (machine.now / 4, machine.now / 4, 9, 9))
    host.process = SimpleNamespace(cpu_affinity=lambda: [1, 2], parent=lambda: front_end)
    chips = {"nvme": [SimpleNamespace(current=35)], "k10temp": [SimpleNamespace(current=70)]}
    for name, fake in {
        "cpu_count": lambda: 4,
        "cpu_times": cpu_times,
        "Process": lambda: host.process,
        "virtual_memory": lambda: SimpleNamespace(total=8000, available=2000),
        "sensors_temperatures": lambda: chips,
        "cpu_freq": lambda: SimpleNamespace(current=3100),
    }.items():
        monkeypatch.setattr(psutil, name, fake, raising=False)
    set_battery(monkeypatch, 50, plugged=True)
    for core in (1, 2):
        machine.install({"thermal_throttle/package_throttle_count": 12}, f"cpu{core}")
    return host


@pytest.mark.parametrize("is_missing", [True, False])
@pytest.mark.parametrize(
    ("function", "lost"),
    {
        "cpu_times": {"load"},
        "virtual_memory": {"memory_used_bytes"},
        "sensors_temperatures": {"temperature_c"},
        "cpu_freq": {"clock_mhz"},
        "sensors_battery": {"battery_share", "on_battery"},
    }.items(),
)
def test_a_broken_function_costs_only_its_cell(
    machine, host, monkeypatch, function, lost, is_missing
):
    if is_missing:
        monkeypatch.delattr(psutil, function)
    else:
        monkeypatch.setattr(psutil, function, failing(PermissionError()))
    assert known(machine.read(CPU)) == without(CPU_CELLS, lost)


def test_without_affinity_the_load_is_of_every_core(machine, host):
    del host.process.cpu_affinity
    cells = without(CPU_CELLS, {"throttle_reasons"}) | {"load": 3.5 / 4}
    assert known(machine.read(CPU)) == cells


def test_cpu_throttling(machine, host):
    watcher = machine.watch(CPU)
    machine.install({"thermal_throttle/package_throttle_count": 13}, "cpu2")
    assert machine.run(watcher).warnings == ("throttled by heat",)
    assert machine.run(watcher).throttle_reasons == ()


@pytest.mark.parametrize(
    ("loads", "warnings"),
    [
        ([0.1] * 20, ()),
        ([0.25, 0.25, 0, 0], ()),
        ([0.25, 0, 0, 0] * 5, ()),
        ([0] * 20 + [0.2] * 3 + [0] * 5, (SHARED,)),
        ([0.25, 0.1] * 3, (SHARED,)),
    ],
    ids=["light", "a blip", "rare blips", "a stretch", "on the whole"],
)
def test_other_processes_on_a_cpu(machine, host, loads, warnings):
    watcher = machine.watch(CPU)
    for load in loads:
        host.stolen_s += 2 * load * INTERVAL_S
        machine.run(watcher)
    assert watcher.conditions.warnings == warnings


@pytest.mark.parametrize(("load", "warns"), [(0.5, True), (0.1, False)])
def test_a_run_shorter_than_a_poll_sees_a_rival_on_the_cpu(machine, host, load, warns):
    watcher = machine.watch(CPU)
    machine.now += 0.2
    host.stolen_s += 2 * load * 0.2
    watcher.counts = False
    assert bool(watcher.conditions.warnings) == warns


@pytest.mark.parametrize(("cost_s", "calls"), [(0, 15), (0.01, 2)])
def test_a_costly_sensor_is_asked_less_often(machine, host, monkeypatch, cost_s, calls):
    asked = []

    def temperatures():
        machine.spent_s += cost_s
        asked.append(machine.now)

    monkeypatch.setattr(psutil, "sensors_temperatures", temperatures)
    machine.run(machine.watch(CPU), 100)
    assert len(asked) == calls


def test_the_real_cpu():
    watcher = Monitor(CPU)
    watcher.poll()
    until = time.process_time() + 0.1
    while time.process_time() < until:
        pass
    watcher.poll()
    seen = watcher.conditions
    assert 0 < seen.load <= 1
    assert 0 < seen.memory_used_bytes < psutil.virtual_memory().total
    assert msgspec.json.decode(msgspec.json.encode(seen), type=Conditions) == seen


# The thread


def test_a_sensor_that_hangs_holds_nothing_up(monkeypatch):
    asked, released = threading.Event(), threading.Event()

    def hang():
        asked.set()
        released.wait(10)
        return SimpleNamespace(percent=50, power_plugged=False)

    monkeypatch.setattr(psutil, "sensors_battery", hang, raising=False)
    with Monitor(device("Apple")) as watcher:
        assert asked.wait(10)
        (thread,) = [each for each in threading.enumerate() if each.name == "sensors"]
        watcher.counts = True
    assert (watcher.conditions, thread.daemon) == (Conditions(), True)
    released.set()
    thread.join(10)
    assert (watcher.conditions.warnings, thread.is_alive()) == ((ON_BATTERY,), False)


def test_no_thread_to_spare(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", failing(RuntimeError()))
    with Monitor(CPU) as watcher:
        assert watcher.conditions == Conditions()


def test_conditions_load_no_heavy_library():
    script = "import sys, acotui.devices.sensors.conditions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "psutil", "pynvml"} & set(loaded)
