; The Windows installer, for one user and with no administrator's rights. Build it with packaging/build_installer.py.
Unicode true
; Debian's NSIS can make a 64-bit installer, which Wine runs without its 32-bit half. NSIS for Windows cannot.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
    Target amd64-unicode
!endif
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
; The two programs hold the same 26 MB of modules, which a dictionary of this size packs once.
SetCompressorDictSize 32
Name "Galaxy"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Galaxy"

!include LogicLib.nsh
!include MUI2.nsh
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Galaxy"
!define PROGRAM "$INSTDIR\galaxy-gui.exe"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Polish
LangString Running ${LANG_ENGLISH} "Galaxy is running. Close it, and try again."
LangString Running ${LANG_POLISH} "Program Galaxy jest uruchomiony. Zamknij go i spróbuj ponownie."

; A running program cannot be opened for writing.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

; Only what the installer brought, as the user may have saved work in this folder.
!macro RemoveProgram
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\galaxy.exe"
    ${If} ${FileExists} "${PROGRAM}"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    Delete "${PROGRAM}"
    Delete "$INSTDIR\galaxy.exe"
!macroend

; A type that another program opens, as WEKA may .arff, stays with it. Galaxy is then under Open with.
!macro TakeType EXTENSION
    WriteRegStr HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "Galaxy.File" ""
    ReadRegStr $0 HKCR "${EXTENSION}" ""
    ${If} $0 == ""
        WriteRegStr HKCU "${CLASSES}\${EXTENSION}" "" "Galaxy.File"
    ${EndIf}
!macroend

!macro LeaveType EXTENSION
    DeleteRegValue HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "Galaxy.File"
    DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids"
    ReadRegStr $0 HKCU "${CLASSES}\${EXTENSION}" ""
    ${If} $0 == "Galaxy.File"
        DeleteRegValue HKCU "${CLASSES}\${EXTENSION}" ""
    ${EndIf}
    DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}"
!macroend

!macro ForEachType ACTION
    !insertmacro ${ACTION} .gxproject
    !insertmacro ${ACTION} .gxmodel
    !insertmacro ${ACTION} .arff
    ; Tells Explorer that file types have changed.
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r /x add-to-desktop.cmd "${BUNDLE}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    ; This is the folder that the shortcuts start in.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\Galaxy.lnk" "${PROGRAM}"
    CreateShortcut "$SMPROGRAMS\Galaxy commands.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'

    WriteRegStr HKCU "${CLASSES}\Galaxy.File" "" "Galaxy"
    WriteRegStr HKCU "${CLASSES}\Galaxy.File\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\Galaxy.File\shell\open\command" "" '"${PROGRAM}" "%1"'
    !insertmacro ForEachType TakeType

    WriteRegStr HKCU "${LISTING}" DisplayName "Galaxy"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM},0"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

; Settings and recovery copies stay.
Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    RMDir /r "$LOCALAPPDATA\galaxy-gui"
    Delete "$SMPROGRAMS\Galaxy.lnk"
    Delete "$SMPROGRAMS\Galaxy commands.lnk"
    DeleteRegKey HKCU "${CLASSES}\Galaxy.File"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro ForEachType LeaveType
SectionEnd
