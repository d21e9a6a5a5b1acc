@echo off
rem Set up and serve (--demo, --host, --port), or run the command that is named: `help` lists them.
setlocal
set launcher=python
where /q py && set launcher=py -3
if defined PYTHON set launcher="%PYTHON%"
%launcher% "%~dp0launch.py" run %*
