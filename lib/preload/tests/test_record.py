"""`fftrig record` on programs that link the real FFTW."""

import shutil
import sys
from pathlib import Path

import pytest

from programs import BIN, build, fftrig, record, recorded

PRELUDE = """
#include <fftw3.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/wait.h>
#define E FFTW_ESTIMATE
#define INTS(...) (int[]){__VA_ARGS__}
#define KINDS(...) (fftw_r2r_kind[]){__VA_ARGS__}
static double r[9999], s[9999], t[9999], u[9999];
static fftw_complex c[9999], d[9999];
static void run(fftw_plan p, int calls) { while (calls--) fftw_execute(p); fftw_destroy_plan(p); }
"""
PLANS = {
    "dcfo12": "dft_1d(12, c, d, -1, E)",
    "dcbi6x5": "dft_2d(5, 6, c, c, 1, E)",
    "dcfo4x3x2": "dft_3d(2, 3, 4, c, d, -1, E)",
    "dcfo5x4x3x2": "dft(4, INTS(2, 3, 4, 5), c, d, -1, E)",
    "drfo10": "dft_r2c_1d(10, r, c, E)",
    "drfi7x4": "dft_r2c_2d(4, 7, (double*)c, c, E)",
    "drbo6x4x2": "dft_c2r_3d(2, 4, 6, c, r, E)",
    "drfo9:dct2": "r2r_1d(9, r, s, FFTW_REDFT10, E)",
    "drfi6:dst1x5:dct3": "r2r_2d(5, 6, r, r, FFTW_REDFT01, FFTW_RODFT00, E)",
    "drfo3:dct1x2:dst4": "r2r(2, INTS(2, 3), r, s, KINDS(FFTW_RODFT11, FFTW_REDFT00), E)",
    "dcfo7.16": "many_dft(1, INTS(16), 7, c, 0, 7, 1, d, 0, 7, 1, -1, E)",
    "drfo8*5i1,1,10": "many_dft_r2c(1, INTS(8), 5, r, 0, 1, 10, c, 0, 1, 5, E)",
    "dcfo4x3*2i1,1,6,30": "many_dft(2, INTS(3, 4), 2, c, INTS(5, 6), 1, 30, d, 0, 1, 12, -1, E)",
    "dcbo8*3": "guru_dft(1, &(fftw_iodim){8, 1, 1}, 1, &(fftw_iodim){3, 8, 8}, c, d, 1, E)",
    "drbo8*3": "guru64_dft_c2r(1, &(fftw_iodim64){8, 1, 1}, 1, &(fftw_iodim64){3, 5, 8}, c, r, E)",
    "dcfo8+in:split+out:split": "guru_split_dft(1, &(fftw_iodim){8, 1, 1}, 0, 0, r, s, t, u, E)",
    "drfo8+out:split": "guru64_split_dft_r2c(1, &(fftw_iodim64){8, 1, 1}, 0, 0, r, t, u, E)",
}
ONE = "run(fftw_plan_dft_1d(12, c, d, -1, E), 3);"


def program(body, *flags):
    return build(f"{PRELUDE} int main(void) {{ {body} }}", *flags, "-lfftw3", "-lfftw3f", "-lm")


def test_every_planner_is_recorded_with_its_calls_and_the_suite_runs():
    calls = {descriptor: count for count, descriptor in enumerate(PLANS, 1)}
    body = "".join(f"run(fftw_plan_{plan}, {calls[name]});" for name, plan in PLANS.items())
    assert record(program(body)) == calls
    assert f"{len(PLANS)} ok" in fftrig("verify", "--suite", "mix.txt").stdout


def test_single_precision_new_arrays_and_measured_plans_leave_the_results_alone():
    app = program("""
        fftwf_plan p = fftwf_plan_dft_r2c_1d(8, (float*)r, (void*)c, FFTW_MEASURE);
        ((float*)s)[1] = 2;
        fftwf_execute_dft_r2c(p, (float*)s, (void*)d);
        fftw_plan_dft_1d(99, c, d, -1, E); /* It is never executed. */
        printf("%.3f", ((float*)d)[3]);""")
    assert fftrig("record", "--out", "mix.txt", app).stdout == "-1.414"
    assert recorded() == {"srfo8": 1}


@pytest.mark.skipif(not shutil.which("gfortran"), reason="gfortran is not installed")
def test_the_legacy_fortran_interface_is_recorded():
    source = """
        integer*8 p
        double precision r(999)
        double complex c(999), d(999)
        call dfftw_plan_dft_r2c_2d(p, 6, 5, r, c, 64)
        call dfftw_execute(p)
        call dfftw_execute_dft_r2c(p, r, d)
        call dfftw_destroy_plan(p)
        call dfftw_plan_many_dft(p, 2, [4, 3], 2, c, [6, 5], 1, 30, d, [4, 3], 1, 12, 1, 64)
        call dfftw_execute(p)
        call dfftw_plan_r2r_2d(p, 6, 5, r, r, 7, 4, 64)
        call dfftw_execute(p)
        call dfftw_plan_guru_dft(p, 1, [8], [1], [1], 1, [3], [8], [8], c, d, -1, 64)
        call dfftw_execute(p)
        end"""
    assert record(build(source, "-lfftw3", language="f95")) == {
        "drfo6x5": 2,
        "dcbo4x3*2i1,1,6,30": 1,
        "drfi6:dst1x5:dct3": 1,
        "dcfo8*3": 1,
    }


def test_children_count_once_however_they_end():
    app = program("""
        fftw_plan p = fftw_plan_dft_1d(12, c, d, -1, E);
        fftw_execute(p);
        for (int i = 0; i < 3; ++i) if (!fork()) {
            fftw_execute(p);
            for (int n = 1; n <= 100; ++n) run(fftw_plan_dft_r2c_1d(n, r, c, E), 1);
            if (i == 0) _exit(0);
            if (i == 1) execlp("true", "true", NULL);
            raise(SIGKILL);
        }
        while (wait(NULL) > 0) {}""")
    wanted = {"dcfo12": 8} | {f"drfo{n}": 6 for n in range(1, 101)}
    assert record("sh", "-c", f"{app}; cd /; $OLDPWD/app") == wanted


@pytest.mark.skipif(not shutil.which("mpiexec"), reason="MPI is not installed")
def test_mpi_ranks_add_up():
    anyone = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    assert record("mpiexec", "-n", "2", program(ONE), **anyone) == {"dcfo12": 6}


def test_a_module_that_python_loads_is_recorded():
    module = build(f"{PRELUDE} void go(void) {{ {ONE} }}", "-shared", "-fPIC", "-lfftw3")
    assert record(sys.executable, "-c", f"import ctypes; ctypes.CDLL('{module}').go()") == {
        "dcfo12": 3
    }


def test_a_program_of_fftrig_is_recorded():
    assert record(BIN / "fftrig-c-header-test") == {"drfo4": 1}


def test_what_fftrig_cannot_name_is_left_out_aloud():
    hartley = "run(fftw_plan_r2r_1d(8, r, s, FFTW_DHT, E), 2);"
    empty = "run(fftw_plan_many_dft(1, INTS(4), 0, c, 0, 1, 4, d, 0, 1, 4, -1, E), 1);"
    assert record(program(hartley + empty + ONE)) == {"dcfo12": 3}
    assert "# left out 2 calls of FFTW: fftrig has no half" in Path("mix.txt").read_text()
    assert "can name none" in fftrig("record", "--out", "b", program(hartley), status=2).stderr


def test_with_nothing_recorded_it_says_why_and_keeps_the_earlier_suite():
    Path("mix.txt").write_text("earlier")
    for command, cause in (
        ("true", "executed no plan"),
        (program(ONE, "-static"), "may be static"),
    ):
        assert cause in fftrig("record", "--out", "mix.txt", "--", command, status=2).stderr
    assert Path("mix.txt").read_text() == "earlier"
    assert {path.name for path in Path().iterdir()} == {"app", "mix.txt"}


def test_a_failing_program_keeps_its_status_and_its_recording():
    assert record(program(f"{ONE} return 7;"), "two\nlines", "--out", status=7) == {"dcfo12": 3}
    assert "c2c_d12" in fftrig("generate", "--suite", "mix.txt").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "a", "--"], "command is missing"),
        (["--out", "a", "--", "./nothing"], "no such program"),
        (["--out", ".", "--", "./app"], "a folder"),
        (["--out", "app", "--", "./app"], "would replace"),
        (["--out", "app/a", "--", "./app"], "app"),
    ],
)
def test_bad_usage_is_refused_before_the_program_runs(arguments, cause):
    program('puts("ran");')
    done = fftrig("record", *arguments, status=2)
    assert (cause in done.stderr, done.stdout) == (True, "")
