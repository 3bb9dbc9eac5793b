@echo off
rem Any strooplab command, such as: strooplab-command analyze data
"%~dp0python\python.exe" -I "%~dp0launch.py" %*
