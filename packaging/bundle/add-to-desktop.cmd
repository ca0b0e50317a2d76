@echo off
rem Lets this copy of Galaxy open its files, for the present user.
set "classes=HKCU\Software\Classes"
reg add "%classes%\Galaxy.File" /ve /d "Galaxy file" /f
reg add "%classes%\Galaxy.File\DefaultIcon" /ve /d "%~dp0galaxy-gui.exe,0" /f
reg add "%classes%\Galaxy.File\shell\open\command" /ve /d "\"%~dp0galaxy-gui.exe\" \"%%1\"" /f
for %%e in (.gxproject .gxmodel) do reg add "%classes%\%%e" /ve /d Galaxy.File /f
reg add "%classes%\.arff\OpenWithProgids" /v Galaxy.File /f
