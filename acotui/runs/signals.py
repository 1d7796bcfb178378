"""The signals that mean "stop, and keep the best tour"."""

import signal

INTERRUPTED_EXIT_CODE = 130


def stop_signals() -> list[signal.Signals]:
    """Ctrl-C, a scheduler's polite kill and a closed terminal, unless `nohup` has set one aside."""
    known = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    return [each for each in known if each and signal.getsignal(each) != signal.SIG_IGN]
